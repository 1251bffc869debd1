arrays:
  a:    &grid {type: float, rows: H, cols: W}
  b:    *grid
  n:    {type: int, rows: H, cols: W}
  s:    {type: float, rows: H, cols: 1}
  rgb:  {type: uchar3, rows: H, cols: W}
functions:
  even(k): odd(k - 1)
  odd(k): even(k - 1)
  twice(x, x): x + x
  bare: 3
  low_bit(x): x & 1
  parity(x): low_bit(x) + 1
  maybe(x): if (x > 0) return 1
  keep(x): |
    b = x
    return x
  bump(x): |
    x += 1
    return x
  left(u): u[i][j - 1]
  peek(): t
  total(x): row_sum(x)
ops:
  inner_error: b = parity(a)
  arity: b = parity(n, n)
  no_return: b = maybe(a)
  stores: b = keep(a)
  assigns: b = bump(a)
  border: b = left(a)
  hazard: b = left(b)
  value_indexed: b = left(a + 1)
  callers_local: let t = 1; b = peek()
  misspelt: b = partiy(n)
  reduction_in_body: if (a > 0) b = total(a)
