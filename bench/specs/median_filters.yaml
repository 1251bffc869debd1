arrays:
  noisy: {type: uint8, rows: H, cols: W, border: clamp}
  clean: {type: uint8, rows: H, cols: W}
  x:     {type: float, rows: H, cols: W, border: clamp}
  y:     {type: float, rows: H, cols: W}
ops:
  of_bytes: clean = median(u, -2, 2, v, -2, 2, noisy[i + u][j + v])
  of_reals: y = median(u, -2, 2, v, -2, 2, x[i + u][j + v])
