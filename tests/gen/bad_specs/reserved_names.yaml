arrays:
  i:      &a {type: float, rows: H, cols: W}
  class:  *a
  linux:  *a
  c2d_x:  *a
  my-map: *a
  a:      *a
params:
  H: int
ops:
  create: a = 0
  upload_a: a = 0
