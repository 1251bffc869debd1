doc: Layer normalisation with a gain and a bias for each column.
math: fast
arrays:
  x:    &rows {type: float16, rows: N, cols: D}
  y:    *rows
  gain: &row {type: float16, rows: 1, cols: D}
  bias: *row
ops:
  run: |
    let centred = x - row_mean(x)
    y = centred * rsqrt(row_mean(centred * centred) + 1e-5) * gain + bias
