arrays:
  x:    {type: float, rows: N, cols: len, layout: jagged}
  best: {type: int, rows: N, cols: 1}
  u:    {type: float, rows: H, cols: W, border: clamp}
  next: {type: float, rows: H, cols: W}
  norm: {type: float, rows: 1, cols: 1}
ops:
  softmax: let e = exp(x - row_max(x)); best = row_argmax(x); x = e / row_sum(e)
  step: next = u[i][j - 1] - u; norm = all_max(next)
  centre: let unused = row_sum(u); next = u - col_mean(u)
