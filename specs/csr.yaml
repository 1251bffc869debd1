doc: Makes a CSR matrix from a dense one, and multiplies by its transpose.
arrays:
  dense:   {type: double, rows: M, cols: N}
  values:  {type: double, rows: M, cols: nonzeros, layout: jagged}
  columns: {type: int, rows: M, cols: nonzeros, layout: jagged}
  x:       {type: double, rows: M, cols: 1}
  y:       {type: double, rows: N, cols: 1}
ops:
  compress:
    keep: dense != 0
    do: values = dense; columns = j
  add_transposed_product: y[columns][0] += values * x
