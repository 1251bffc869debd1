doc: A recursive filter of the second order, along the rows or down the columns.
math: fast
arrays:
  x: {type: float, rows: H, cols: W}
  y: {type: float, rows: H, cols: W, border: 0}
ops:
  along_j:
    along: j
    do: y = 0.25 * x + y[i][j - 1] - 0.25 * y[i][j - 2]
  along_i:
    along: i
    do: y = 0.25 * x + y[i - 1][j] - 0.25 * y[i - 2][j]
