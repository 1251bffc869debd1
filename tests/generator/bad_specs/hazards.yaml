arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
ops:
  no_border: c = a[i][j + 1]
  transposed: c = a[j][i]
  neighbour: a = a[i - 1][j]
  scatter: c[j][i] = a
  column: c[i][0] = j
