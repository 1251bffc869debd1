doc: What cpu_peers.py times beside NumPy, OpenCV and PyTorch.
arrays:
  x:      {type: float, rows: H, cols: W, border: clamp}
  y:      {type: float, rows: H, cols: W}
  places: {type: int64, rows: H, cols: W}
  best:   {type: float, rows: H, cols: K}
  where:  {type: int64, rows: H, cols: K}
  middle: {type: float, rows: H, cols: 1}
  noisy:  {type: uint8, rows: H, cols: W, border: clamp}
  clean:  {type: uint8, rows: H, cols: W}
params: {steps: int}
functions:
  cooled(): x + 0.2 * (x[i - 1][j] + x[i + 1][j] + x[i][j - 1] + x[i][j + 1] - 4 * x)
ops:
  sort: y = row_sort(x)
  argsort: places = row_argsort(x)
  top: best = row_top(x, K); where = row_argtop(x, K)
  medians: middle = row_median(x)
  median_5: clean = median(u, -2, 2, v, -2, 2, noisy[i + u][j + v])
  median_9: clean = median(u, -4, 4, v, -4, 4, noisy[i + u][j + v])
  step: y = cooled()
  cool: repeat (steps) x = cooled()
  twice: y = x + x
