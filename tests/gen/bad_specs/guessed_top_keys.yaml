arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
operations:
  add: c = a + b
kernels:
  add: c = a + b
