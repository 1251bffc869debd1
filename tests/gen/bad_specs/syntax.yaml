arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
ops:
  open: c = (a + b
  dangling: c = a +
  two: c = a b
  one_index: c = a[i]
  declared: float t = a; c = t
  branch: |
    if (a > 0) c = a
