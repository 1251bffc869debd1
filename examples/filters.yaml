doc: Three of OpenCV's operations, to compare with its own.
arrays:
  a:   {type: uchar3, rows: H, cols: W, border: mirror}
  b:   {type: uchar3, rows: H, cols: W}
  out: {type: uchar3, rows: H, cols: W}
  dx:  {type: short3, rows: H, cols: W}
ops:
  add: out = sat(a + b)
  absdiff: out = abs(a - b)
  sobel: |
    dx = sum(k, -1, 1, (k == 0 ? 2 : 1) * (a[i + k][j + 1] - a[i + k][j - 1]))
