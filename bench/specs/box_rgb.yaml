doc: A 3 x 3 box filter on interleaved RGB.
math: fast
arrays:
  a: &picture {type: uchar3, rows: H, cols: W, border: clamp}
  b: *picture
ops:
  run: b = sat(sum(u, -1, 1, sum(v, -1, 1, a[i + u][j + v])) / 9.0)
