arrays:
  x:   {type: float,  rows: H, cols: W, border: 0}
  y:   {type: float,  rows: H, cols: W}
  rgb: {type: uchar3, rows: H, cols: W}
  pt:  {type: float,  rows: H, cols: len, layout: jagged}
  out: {type: float,  rows: H, cols: kept, layout: jagged}
params: {n: int, share: float}
ops:
  channels: rgb = row_sort(rgb)
  count: y = row_sum(row_top(x, n))
  other_count: y = row_top(x, 3)
  jagged: pt = col_sort(pt)
  in_a_branch: if (x > 0) y = row_sort(x)
  in_a_recurrence: {along: j, do: y = col_sort(x)}
  varying_q: y = row_quantile(x, x)
  top_may_be_outside: y = row_sum(y[i][row_argtop(x, 2)])
  even: y = median(k, 0, 1, x[i][j + k])
  open: y = median(k, 0, n, x[i][j + k])
  two_counters: y = argmin(u, 0, 1, v, 0, 1, x[i + u][j + v])
  too_long: var a[300] = 0; y = a[0]
  bare: var a[3] = 0; y = a
  outside: var a[3] = 0; a[3] = 1; y = a[0]
  outlasts: var a[3] = 0; repeat (2) y = a[0]
  real_most: {keep: pt > 0, most: share, do: out = pt}
  most_alone: {most: 3, do: y = x}
