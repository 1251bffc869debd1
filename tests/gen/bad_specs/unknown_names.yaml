arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
params:
  alpha: float
ops:
  axpy: c = c + a * alpah
  local: t = a + b
  call: c = sqr(a) + row_total(b)
  matlab: c = a(i, j)
