doc: The gradient of a layer normalisation's input, from the statistics that it saved.
math: fast
arrays:
  x:       &rows {type: bfloat16, rows: N, cols: D}
  dy:      *rows
  dx:      *rows
  gain:    {type: bfloat16, rows: 1, cols: D}
  mean:    &column {type: float, rows: N, cols: 1}
  inverse: *column
ops:
  run: |
    let normal = (x - mean) * inverse
    let scaled = dy * gain
    dx = (scaled - normal * row_mean(normal * scaled) - row_mean(scaled)) * inverse
