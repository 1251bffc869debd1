doc: The gradients of a layer normalisation's gain and bias.
math: fast
arrays:
  x:       &rows {type: bfloat16, rows: N, cols: D}
  dy:      *rows
  mean:    &column {type: float, rows: N, cols: 1}
  inverse: *column
  dgain:   &row {type: float, rows: 1, cols: D}
  dbias:   *row
ops:
  run: |
    dgain = col_sum(dy * (x - mean) * inverse)
    dbias = col_sum(dy)
