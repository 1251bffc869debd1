doc: The benchmark's element-wise work, stencils and reductions.
arrays:
  a:   &f32 {type: float32, rows: H, cols: W, border: clamp}
  b:   *f32
  c:   *f32
  d:   *f32
  e:   *f32
  f:   *f32
  g:   *f32
  h:   *f32
  a8:  &u8 {type: uint8, rows: H, cols: W, border: clamp}
  b8:  *u8
  c8:  *u8
  a16: &f16 {type: float16, rows: H, cols: W}
  b16: *f16
  c16: *f16
  a64: &f64 {type: float64, rows: H, cols: W}
  b64: *f64
  c64: *f64
  per_row:    {type: float32, rows: H, cols: 1}
  per_column: {type: float32, rows: 1, cols: W}
  total:      {type: float32, rows: 1, cols: 1}
  turned:     {type: float32, rows: W, cols: H}
  rgb:        {type: uchar3, rows: H, cols: W}
  chroma:     {type: uchar2, rows: (H + 1) / 2, cols: (W + 1) / 2, border: clamp}
  x:  &jagged {type: float32, rows: N, cols: len, layout: jagged}
  y:  *jagged
  s:  {type: float32, rows: N, cols: 1}
  x8: &jagged8 {type: uint8, rows: N, cols: len, layout: jagged}
  y8: *jagged8
  s8: {type: uint8, rows: N, cols: 1}
ops:
  add_u8: c8 = sat(a8 + b8)
  add_f16: c16 = a16 + b16
  add_f32: c = a + b
  add_f64: c64 = a64 + b64
  widen: c = a8 * (1.0 / 255)
  narrow: c8 = sat(a * 255)
  scale_rows: c = a * per_row
  scale_columns: c = a * per_column
  fused: g = a * b + c * d; h = e * f - a
  gelu:
    math: fast
    do: c16 = 0.5 * a16 * (1 + tanh(0.7978845608 * (a16 + 0.044715 * a16 * a16 * a16)))
  transpose: turned = a[j][i]
  jagged: y = x * s + j
  jagged_u8: y8 = x8 * s8 + j
  jagged_u8_by_row: y8 = sat(x8 + s8)
  stencil: c = 0.2 * (a + a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1])
  grey: c8 = sat(0.299 * rgb.r + 0.587 * rgb.g + 0.114 * rgb.b)
  sobel: |
    let left = a8[i - 1][j - 1] + 2 * a8[i][j - 1] + a8[i + 1][j - 1]
    let right = a8[i - 1][j + 1] + 2 * a8[i][j + 1] + a8[i + 1][j + 1]
    let above = a8[i - 1][j - 1] + 2 * a8[i - 1][j] + a8[i - 1][j + 1]
    let below = a8[i + 1][j - 1] + 2 * a8[i + 1][j] + a8[i + 1][j + 1]
    c8 = sat(abs(right - left) + abs(below - above))
  nv12: |
    let luma = 298 * (a8 - 16) + 128
    let uv = chroma[i / 2][j / 2] - 128
    rgb = sat(vec(luma + 409 * uv.y, luma - 100 * uv.x - 208 * uv.y, luma + 516 * uv.x) >> 8)
  softmax:
    math: fast
    do: let p = exp(a - row_max(a)); c = p / row_sum(p)
  jagged_softmax:
    math: fast
    do: let p = exp(x - row_max(x)); y = p / row_sum(p)
  jagged_sums: s = row_sum(x)
  row_sums: per_row = row_sum(a)
  column_sums: per_column = col_sum(a)
  whole_sum: total = all_sum(a)
