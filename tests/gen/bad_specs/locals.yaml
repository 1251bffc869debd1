arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
ops:
  again: |
    let t = a
    t = b
    c = t
  hides: let a = b; c = a
  idle: let t = a
