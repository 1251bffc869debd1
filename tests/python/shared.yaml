arrays:
  x:      {type: float, rows: H, cols: W, border: 0}
  y:      {type: float, rows: H, cols: W}
  stack:  {type: float, planes: B, rows: H, cols: W, border: 0}
  shares: {type: float, planes: B, rows: H, cols: W}
  turned: {type: float, planes: U, rows: V, cols: T}
  best:   {type: int, rows: H, cols: 1}
  ids:    {type: int, rows: H, cols: 1}
  sums:   {type: float, rows: S, cols: W}
  small:  {type: half, rows: S, cols: W}
  corner: {type: float, rows: 1, cols: 1}
  of_col: {type: float, rows: 1, cols: W}
  of_row: {type: float, rows: H, cols: 1}
  eights: {type: float8_e4m3, rows: H, cols: W}
params:
  G: int
ops:
  by_group: y = x - max(k, 0, 4, x[i][j / G * G + k])
  by_shift: y = x + sum(k, 0, 7, x[(i >> 3) * 8 + k][j])
  by_planes: shares = stack - max(k, 0, B - 1, stack[k][i][j])
  split: turned = stack[j / G][i * G + j % G][plane]
  pool: shares = max(p, -1, 1, u, -1, 1, stack[plane + p][i + 2 * u][j])
  winner: best = row_argmax(x)
  add_rows: sums[ids][j] += x; small[ids + 1][j] -= x / 4
  by_region: corner = sum(u, 0, G, v, 0, G, x[u][v]); y = x - corner
  slopes: of_col = col_sum(x[i][j + 1] - x[i][j - 1])
  sums_above: of_row = row_sum(x[i - 1][j])
  sums_of_eights: of_row = row_sum(eights)
  by_some_planes: shares = stack - mean(k, 0, 7, stack[k][i][j]) + mean(k, 2, G, stack[k][i][j])
