doc: Ops for the Python module's tests.
arrays:
  a:      &matrix {type: float, rows: H, cols: W}
  out:    *matrix
  gain:   {type: float, rows: 1, cols: W}
  rgb:    {type: uchar3, rows: H, cols: W}
  in:     {type: bfloat16, rows: H, cols: W}
  stream: {type: bool, rows: H, cols: W}
  x:      &rows {type: double, rows: N, cols: len, layout: jagged}
  y:      *rows
  sums:   {type: double, rows: N, cols: 1}
params:
  lambda: float
  limit: uint8
ops:
  scale: out = lambda * a * gain
  tuple: stream = rgb.g > limit
  widen: out = in
  normalise: sums = row_sum(x); y = x / sums
  sum_rows: sums = row_sum(x)
