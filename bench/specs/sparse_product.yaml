doc: A matrix in CSR form times a vector.
arrays:
  value:  {type: float, rows: M, cols: len, layout: jagged}
  column: {type: int, rows: M, cols: len, layout: jagged}
  x:      {type: float, rows: N, cols: 1, border: 0}
  y:      {type: float, rows: M, cols: 1}
ops:
  run: y = row_sum(value * x[column][0])
