arrays:
  u:     {type: uint16, rows: H, cols: W}
  k:     {type: int64, rows: H, cols: W}
  o:     {type: float, rows: H, cols: W}
  x:     {type: int, rows: N, cols: len, layout: jagged, border: 0}
  total: {type: int64, rows: N, cols: 1}
  h:     {type: int, rows: N, cols: 4}
ops:
  square: u = sat(u * u)
  power: k = pow(k, 2)
  scale: o = u / 255
  other: o = not u == 1
  even: o = u & 1 == 0
  add_up: total = sum(n, 0, len - 1, x[i][n])
  histogram: h = row_sum(x == j)
  counter: o = min(pi, 0, 2, o)
