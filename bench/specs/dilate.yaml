doc: The greatest of 5 x 5.
arrays:
  a: &picture {type: uint8, rows: H, cols: W, border: clamp}
  b: *picture
ops:
  run: b = max(u, -2, 2, max(v, -2, 2, a[i + u][j + v]))
