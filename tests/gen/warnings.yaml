arrays:
  u:     {type: uint16, rows: H, cols: W}
  k:     {type: int64, rows: H, cols: W}
  o:     {type: float, rows: H, cols: W}
  x:     {type: int, rows: N, cols: len, layout: jagged, border: 0}
  h:     {type: int, rows: N, cols: 4}
ops:
  pinned: var t = 3; t = uint64(k); k = t * k
  scale: o = u / 255
  other: o = not u == 1
  even: o = u & 1 == 0
  histogram: h = row_sum(x == j)
  counter: o = min(pi, 0, 2, o)
