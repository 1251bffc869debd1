doc: Forms that the compiler rewrites, or has a schedule for.
arrays:
  f:       {type: float, rows: H, cols: W}
  g:       {type: float, rows: H, cols: W}
  n:       {type: int, rows: H, cols: W}
  down:    {type: float, rows: H, cols: 1}
  along:   {type: float, rows: 1, cols: W}
  moments: {type: float, rows: 1, cols: W}
  peaks:   {type: int, rows: 1, cols: W}
  x:       {type: float, rows: N, cols: len, layout: jagged}
  index:   {type: int, rows: N, cols: len, layout: jagged}
  s:       {type: float, rows: N, cols: 1}
  best:    {type: int, rows: N, cols: 1}
  table:   {type: uint8, rows: P, cols: Q, border: clamp}
  nibbles: {type: uint8, rows: H, cols: W / 2, border: 0}
  scales:  {type: float, rows: H, cols: W / 48, border: 1}
  half:    {type: float, rows: H / 2, cols: W / 2}
  fine:    {type: float, rows: H, cols: W, border: -9}
params:
  divisor: int
ops:
  log_sum_exp:
    math: fast
    do: let top = row_max(f); down = top + log(row_sum(exp(f - top)))
  jagged_sum_exp:
    math: fast
    do: s = row_sum(exp(x - row_max(x)))
  divide: g = float(n) / divisor
  best_match: best = row_argmax(x * table[0][index]); s = row_mean(float(table[index][1]))
  unpack: g = (nibbles[i][j / 2] >> 4 * (j % 2) & 15) * scales[i][j / 48]
  pool: half = max(u, -1, 1, max(v, -2, 1, fine[2 * i + u][2 * j + v]))
  running_mean: along = 0.5 * along + 0.5 * col_mean(f) + j
  norm_back: |
    let centre = row_min(f)
    let spread = row_max(f - centre)
    g = (f - centre) * along - spread
    moments = col_sum((f - centre) * n)
    peaks = col_argmax(n + spread)
  centre: let above = f - row_min(f); g = above - col_max(above)
