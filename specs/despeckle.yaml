doc: A median filter.
constants: {R: 2}
arrays:
  noisy: {type: uchar3, rows: H, cols: W, border: clamp}
  clean: {type: uchar3, rows: H, cols: W}
ops:
  run: clean = median(u, -R, R, v, -R, R, noisy[i + u][j + v])
