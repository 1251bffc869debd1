types: {T: [int8, uint16, half, uint32, double, int64, uint64]}
arrays:
  x:      {type: T,      rows: H, cols: W}
  y:      {type: T,      rows: H, cols: W}
  place:  {type: int,    rows: H, cols: W}
  best:   {type: T,      rows: H, cols: K}
  where:  {type: int,    rows: H, cols: K}
ops:
  sort: y = row_sort(x)
  order: y = row_sort(x); place = row_argsort(x)
  top: best = row_top(x, K); where = row_argtop(x, K)
