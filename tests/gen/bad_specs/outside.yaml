arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
ops:
  no_border: c = a[i][j + 1]
  transposed: c = a[j][i]
  recurrence: c = a + 0.5 * c[i][j - 1]
  column: c[i][0] = j
