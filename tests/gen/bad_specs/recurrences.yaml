arrays:
  a:    &grid {type: float, rows: H, cols: W}
  b:    *grid
  n:    {type: int, rows: H, cols: W}
  s:    {type: float, rows: H, cols: 1}
  rgb:  {type: uchar3, rows: H, cols: W}
  y:    {type: float, rows: H, cols: W, border: 0}
ops:
  no_number: {along: j, do: "b = a + b[i][j - 1]"}
  too_far: {along: -i, do: "y = y[i + 9][j]"}
  by_data: {along: j, do: "y = y[i][j - 1 - (n & 1)]"}
  reduces: {along: j, do: "y = y[i][j - 1] + row_sum(a)"}
  sideways: {along: k, do: y = a}
