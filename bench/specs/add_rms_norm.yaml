doc: Adds to a residual stream, and normalises the sum by its root mean square.
math: fast
arrays:
  x:        &rows {type: bfloat16, rows: N, cols: D}
  residual: *rows
  y:        *rows
  gain:     {type: bfloat16, rows: 1, cols: D}
ops:
  run: |
    residual += x
    y = residual * rsqrt(row_mean(residual * residual) + 1e-6) * gain
