doc: A filter of 17 x 1 weights, which are given at each call.
math: fast
arrays:
  a:      &picture {type: float, rows: H, cols: W, border: clamp}
  b:      *picture
  weight: {type: float, rows: 17, cols: 1, border: 0}
ops:
  run: b = sum(u, -8, 8, weight[u + 8][0] * a[i + u][j])
