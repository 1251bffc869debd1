doc: The files beside this come from the first generator of ABI version 1. Do not generate them again.
arrays:
  a:     {type: int, rows: H, cols: W, border: 0}
  b:     {type: int, rows: H, cols: W}
  along: {type: int, rows: 1, cols: W}
ops:
  shift: b = a[i][j + 1] + i
  centre: b = a - row_max(a)
  total: along = col_sum(a)
