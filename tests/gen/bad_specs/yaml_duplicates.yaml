arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
  a: {type: int, Type: int, rows: H, cols: W}
ops:
  f: c = a
  f: c = b
