doc: Adds arrays, whatever their strides.
arrays:
  a: &matrix {type: float, rows: H, cols: W}
  b: *matrix
  c: *matrix
ops:
  run: c = a + b
