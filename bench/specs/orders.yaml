arrays:
  x:      {type: float, rows: N, cols: W}
  y:      {type: float, rows: N, cols: W}
  places: {type: int64, rows: N, cols: W}
  halves: {type: bfloat16, rows: N, cols: W}
  sorted: {type: bfloat16, rows: N, cols: W}
  best:   {type: float, rows: N, cols: K}
  where:  {type: int64, rows: N, cols: K}
  middle: {type: float, rows: N, cols: 1}
  edges:  {type: float, rows: 1, cols: E}
  bin:    {type: int,   rows: N, cols: W}
  pt:     {type: float, rows: N, cols: len, layout: jagged}
  jets:   {type: float, rows: N, cols: len, layout: jagged}
ops:
  sort: y = row_sort(x)
  sort_halves: sorted = row_sort(halves)
  argsort: places = row_argsort(x)
  top: best = row_top(x, K); where = row_argtop(x, K)
  medians: middle = row_median(x)
  find: bin = search(edges, x)
  sort_jagged: jets = row_sort(pt)
