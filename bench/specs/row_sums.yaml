arrays:
  x: {type: float32, rows: N, cols: len, layout: jagged}
  s: {type: float32, rows: N, cols: 1}
ops:
  run: s = row_sum(x)
