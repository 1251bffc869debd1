doc: The greatest of 3 x 3, at every second row and column.
arrays:
  a: {type: float16, rows: H, cols: W, border: -inf}
  b: {type: float16, rows: H / 2, cols: W / 2}
ops:
  run: b = max(u, -1, 1, max(v, -1, 1, a[2 * i + u][2 * j + v]))
