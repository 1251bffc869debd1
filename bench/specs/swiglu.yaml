doc: The left half of each row gates the right half.
math: fast
arrays:
  x: {type: bfloat16, rows: N, cols: 2 * D, border: 0}
  y: {type: bfloat16, rows: N, cols: D}
ops:
  run: y = x[i][j] * sigmoid(x[i][j]) * x[i][j + D]
