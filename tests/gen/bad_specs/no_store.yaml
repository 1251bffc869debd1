arrays:
  a: {type: float, rows: H, cols: W}
ops:
  only_a_var: var t = a; t++
