doc: The softmax of each row.
math: fast
arrays:
  x: &rows {type: bfloat16, rows: N, cols: D}
  y: *rows
ops:
  run: |
    let power = exp(x - row_max(x))
    y = power / row_sum(power)
