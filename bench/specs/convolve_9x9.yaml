doc: A filter of 9 x 9 weights, which are given at each call.
math: fast
arrays:
  a:      &picture {type: float, rows: H, cols: W, border: clamp}
  b:      *picture
  weight: {type: float, rows: 9, cols: 9, border: 0}
ops:
  run: b = sum(u, -4, 4, sum(v, -4, 4, weight[u + 4][v + 4] * a[i + u][j + v]))
