arrays:
  a: {type: float, rows: H, cols: W}
ops:
  region: a = a - all_mean(a[2:9][j])
