arrays:
  x:      {type: float,  rows: N, cols: W}
  y:      {type: float,  rows: N, cols: W}
  places: {type: int,    rows: N, cols: W}
  wide:   {type: double, rows: N, cols: W}
  pt:     {type: float,  rows: N, cols: len, layout: jagged}
  jets:   {type: float,  rows: N, cols: len, layout: jagged}
  ranks:  {type: int,    rows: N, cols: len, layout: jagged}
  best:   {type: float,  rows: N, cols: K}
  where:  {type: int,    rows: N, cols: K}
  middle: {type: float,  rows: N, cols: 1}
  shorts: {type: int16,  rows: N, cols: W}
  sorted: {type: int16,  rows: N, cols: W}
  first:  {type: int,    rows: 1, cols: K}
  centre: {type: float,  rows: 1, cols: 1}
ops:
  values: y = row_sort(x)
  order: places = row_argsort(x)
  wide_order: places = row_argsort(wide)
  top: best = row_top(x, K); where = row_argtop(x, K)
  computed_top: where = row_argtop(x + 0.0 * (i + j), K)
  wide_top: where = row_argtop(wide, K)
  median: middle = row_median(x)
  jagged: jets = row_sort(pt); ranks = row_rank(pt)
  jagged_top: where = row_argtop(pt, K)
  jagged_median: middle = row_median(pt)
  jagged_all: first = all_argtop(pt, K); centre = all_median(pt)
  jagged_values: jets = row_sort(pt)
  jagged_order: ranks = row_argsort(pt)
  short_values: sorted = row_sort(shorts); middle = row_median(shorts)
  short_order: places = row_argsort(shorts); where = row_argtop(shorts, K)
