doc: A filter of 5 x 5 weights, which are given at each call.
math: fast
arrays:
  a:      &picture {type: float, rows: H, cols: W, border: clamp}
  b:      *picture
  weight: {type: float, rows: 5, cols: 5, border: 0}
ops:
  run: b = sum(u, -2, 2, sum(v, -2, 2, weight[u + 2][v + 2] * a[i + u][j + v]))
