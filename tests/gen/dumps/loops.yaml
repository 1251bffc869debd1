arrays:
  a: {type: float, rows: H, cols: W, border: 0}
  b: {type: float, rows: H, cols: W}
params:
  r: int
ops:
  box: b = sum(u, -1, 1, max(v, -1, 1, a[i + u][j + v]))
  lazy: |
    b = r < 100 ? sum(k, 1, r, a[i][k]) : 0
