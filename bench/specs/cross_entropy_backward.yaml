doc: The gradient of the cross entropy with respect to the logits.
math: fast
arrays:
  x:     &rows {type: bfloat16, rows: N, cols: D}
  dx:    *rows
  label: {type: int64, rows: N, cols: 1}
ops:
  run: |
    let power = exp(x - row_max(x))
    dx = power / row_sum(power) - (j == label)
