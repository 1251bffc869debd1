doc: A CSR matrix times a vector.
arrays:
  values:  {type: double, rows: M, cols: nonzeros, layout: jagged}
  columns: {type: int, rows: M, cols: nonzeros, layout: jagged}
  x:       {type: double, rows: N, cols: 1, border: 0}
  y:       {type: double, rows: M, cols: 1}
ops:
  multiply: y = row_sum(values * x[columns][0])
