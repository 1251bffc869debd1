doc: A filter of 1 x 17 weights, which are given at each call.
math: fast
arrays:
  a:      &picture {type: float, rows: H, cols: W, border: clamp}
  b:      *picture
  weight: {type: float, rows: 1, cols: 17, border: 0}
ops:
  run: b = sum(v, -8, 8, weight[0][v + 8] * a[i][j + v])
