arrays:
  n: {type: int, rows: H, cols: W}
  u: {type: uint64, rows: H, cols: W}
  x: {type: float, rows: H, cols: W}
ops:
  signs: u = u + n
  index: n = x[x][j]
  count: n = popcount(x)
  into_real: x = sat(n)
  inside: n = 1 + sat(x)
  arguments: x = pow(x)
  huge: u = 18446744073709551616
