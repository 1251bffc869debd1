doc: Mirrors a picture from left to right.
arrays:
  a: &picture {type: uchar3, rows: H, cols: W, border: clamp}
  b: *picture
ops:
  run: b = a[i][W - 1 - j]
