doc: Adds two int vectors.
arrays:
  a: &vector {type: int, rows: 1, cols: N}
  b: *vector
  c: *vector
ops:
  add: c = a + b
