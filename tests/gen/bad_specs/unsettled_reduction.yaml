arrays:
  x: {type: float, rows: H, cols: W, border: wrap}
  r: {type: float, rows: H, cols: 1}
  y: {type: float, rows: H, cols: W}
ops:
  reversed: r = row_sum(x[i][W - 1 - j])
  column: y[i][0] = row_sum(x) + j
