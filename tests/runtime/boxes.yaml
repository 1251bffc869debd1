# Ops whose nests are taken in boxes.
arrays:
  x:      {type: float, planes: B, rows: H, cols: W, border: 2}
  y:      {type: float, planes: B, rows: H, cols: W}
  z:      {type: float, planes: P, rows: R, cols: C}
  n:      {type: int16, planes: B, rows: H, cols: W, border: mirror}
  m:      {type: int32, planes: B, rows: H, cols: W}
  bytes:  {type: uint8, planes: B, rows: H, cols: W, border: clamp}
  moved:  {type: uint8, planes: P, rows: R, cols: C}
  of_row: {type: int32, planes: B, rows: H, cols: 1}
  of_col: {type: float, planes: B, rows: 1, cols: W}
  w:      {type: float, rows: K, cols: W, border: 0}
  halves: {type: half, planes: B, rows: H, cols: W, border: wrap}
  fewer:  {type: bfloat16, planes: P, rows: R, cols: C}
  memory: {type: float, planes: B, rows: H, cols: W, border: 3}
  brief:  {type: bfloat16, planes: B, rows: H, cols: W, border: 0}
params: {g: int, d: int}
ops:
  permute: moved = bytes[j % d][plane * g + i % g][i / g + j / d * 3]
  shuffle: moved = bytes[2 * plane + j % 2][j / 2][i]
  rotate: moved = bytes[B - 1 - plane][H - 1 - j][i] + bytes[plane][j][W - 1 - i] / 4
  group_sums: z = sum(k, 0, g - 1, x[plane][i][j * g + k])
  centre_groups: |
    let top = max(k, 0, g - 1, x[i][j / g * g + k])
    y = x - sum(k, 0, g - 1, x[i][j / g * g + k] - top)
  centre_integers: m = n - max(k, 0, g - 1, n[i][j / g * g + k])
  rank_in_groups: |
    m = max(k, 0, 15, n[i][j / 16 * 16 + k]) + sum(k, 0, 15, n[i][j / 16 * 16 + k] > n)
  pool_tiles: |
    z = max(u, 0, d - 1, v, 0, g - 1, x[plane][d * i + u][g * j + v]) +
        sum(u, 0, d - 1, v, 0, g - 1, int64(n[plane][d * i + u][g * j + v]))
  sum_tiles: {math: fast, do: "z = sum(u, 0, d - 1, v, 0, g - 1, x[plane][d * i + u][g * j + v])"}
  centre_tiles: m = n - max(u, 0, d - 1, v, 0, g - 1, n[i / d * d + u][j / g * g + v])
  unfold: z = x[plane][j / W + i / 3 % 3 - 1][j % W - 2 * (i % 3) + 2]
  overlaps: {math: fast, do: "z = sum(k, 0, H - 1, min(x[plane][k][i], x[plane][k][j]))"}
  centre_fours: |
    let top = max(k, 0, 3, x[i][j / 4 * 4 + k])
    y = x - sum(k, 0, 3, x[i][j / 4 * 4 + k] - top)
  centre_columns: of_col = col_max(x); y = x - col_sum(x - col_max(x))
  centre_planes: m = n - plane_max(n) + plane_argmin(n)
  across_planes: m = n - max(k, 0, B - 1, n[k][i][j])
  best_of_rows: of_row = row_argmax(n) + row_sum(n)
  column_sums: of_col = col_sum(x)
  product: z = sum(k, 0, W - 1, x[plane][i][k] * w[j][k])
  nearest: of_row = min(c, 0, K - 1, sum(k, 0, W - 1, int(abs(x[i][k] - w[c][k]))))
  least_gap: of_row = min(c, 0, K - 1, sum(k, 0, W - 1, abs(halves[i][k] - w[c][k])))
  half_sums: z = sum(k, 0, W - 1, halves[plane][i][k + j * W])
  window: z = sum(p, -1, 1, sum(u, -1, 2, (u + 3 * p) * x[2 * plane + p][i + u][j - 1]))
  along_rows: m = sum(v, -3, 2, v * n[i][j + 2 * v]) + bytes[i + 1][j]
  window_and_more: |
    y = sum(u, -1, 1, v, -1, 1, n[i + u][j + v]) + m - bytes[H - 1 - i][j] + i
  resize: {do: "m = bytes[i * i / H][(j * 7 + i) % W]"}
  running: m = col_cumsum(n)
  pool_halves: fewer = sum(u, -2, 1, v, -1, 1, halves[plane][3 * i + u][2 * j + v]) - halves[plane][i][j + 1]
  centre_halves: halves = halves - col_max(halves)
  two_scans: y = row_cumsum(x) - row_cummax(n)
  mixed_product: z = sum(k, 0, W - 1, halves[plane][i][k] * w[j][k])
  remember:
    math: fast
    along: j
    do: |
      let kept = memory[i][j - 1] * (n == g ? 0 : n < 50 ? -1 : 1)
      memory = x - kept / -1
      y = memory + n
  remember_upwards:
    math: fast
    along: -i
    do: |
      brief = fma(n == g ? 0 : n < 50 ? -1 : 1, lerp(-brief[i + 1][j], brief[i + 1][j], 1), x)
  odd_part: |
    var total = row_cumsum(n)
    while (total % 2 == 0) total /= 2
    m = total
  odd_part_of_rows: |
    var total = row_sum(n)
    while (total % 2 == 0) total /= 2
    m = n + total
  odd_part_of_groups: |
    var total = sum(k, 0, g - 1, n[plane][i][j * g + k])
    while (total % 2 == 0) total /= 2
    z = total
  odd_part_of_columns: |
    var total = int(col_sum(x))
    while (total % 2 == 0) total /= 2
    of_col = total
  odd_part_of_planes: |
    var total = plane_sum(n)
    while (total % 2 == 0) total /= 2
    of_row = row_sum(n) + total
  grow: {math: fast, along: j, do: "memory = y * memory[i][j - 1] + x"}
