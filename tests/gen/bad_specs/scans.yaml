arrays:
  a: {type: float, rows: H, cols: W}
  s: {type: float, rows: H, cols: 1}
  y: {type: float, rows: H, cols: W, border: 0}
ops:
  whole: a = all_cumsum(a)
  too_wide: s = row_cumsum(a)
  in_a_branch: if (a > 0) y = row_cumsum(a)
  in_a_recurrence: {along: j, do: "y = y[i][j - 1] + row_cummax(a)"}
  two_arguments: y = row_cumsum(a, a)
