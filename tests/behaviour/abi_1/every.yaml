doc: Every schedule and kind of access. The files beside this come from commit 9bc7183. Do not generate them again.
arrays:
  a:      {type: int, rows: H, cols: W, border: clamp}
  b:      {type: int, rows: H, cols: W}
  down:   {type: int, rows: H, cols: 1}
  along:  {type: int, rows: 1, cols: W}
  one:    {type: int, rows: 1, cols: 1}
  turned: {type: int, rows: W, cols: H}
  half:   {type: uchar2, rows: (H + 1) / 2, cols: (W + 1) / 2, border: 0}
  rgb:    {type: uchar3, rows: H, cols: W, border: wrap}
  x:      {type: int, rows: N, cols: len, layout: jagged, border: -1}
  y:      {type: int, rows: N, cols: len, layout: jagged}
  bytes:  {type: uint8, rows: N, cols: len, layout: jagged}
  wide:   {type: double4, rows: N, cols: len, layout: jagged}
  s:      {type: int, rows: N, cols: 1}
params:
  r: int
ops:
  packs: b = a + down * along + one + i * j
  stacks: b = a + a[i - 1][j] + rgb[i + 1][j + 1].g
  squares: turned = a[j][i]
  coarse: rgb = vec(half[i / 2][j / 2].x, half[i / 2][j / 2].y, 7)
  window: b = sum(k, -r, r, a[i][j + k])
  jagged: y = x * s + j + len
  jagged_bytes: bytes = bytes + s
  column: x[i][2] = s + r
  rows: b = a - row_max(a); down = row_argmin(a)
  kept_rows: one = all_max(row_sum(a))
  bundles: y = x - row_min(x + int(wide.w)); s = row_sum(x)
  columns: along = col_mean(a * 0 + 4) + col_max(a)
  whole: one = all_sum(x + j)
