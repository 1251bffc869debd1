doc: The Harris response of specs/filters.yaml, with arrays between its stages.
math: fast
arrays:
  grey:   &picture {type: float, rows: H, cols: W, border: clamp}
  gx:     *picture
  gy:     *picture
  xx:     *picture
  xy:     *picture
  yy:     *picture
  result: *picture
functions:
  box(a, b): sum(u, -1, 1, sum(v, -1, 1, a[i + u][j + v] * b[i + u][j + v]))
ops:
  slopes: |
    gx = sum(k, -1, 1, (2 - abs(k)) * (grey[i + k][j + 1] - grey[i + k][j - 1])) / 8
    gy = sum(k, -1, 1, (2 - abs(k)) * (grey[i + 1][j + k] - grey[i - 1][j + k])) / 8
  sums: xx = box(gx, gx); xy = box(gx, gy); yy = box(gy, gy)
  response: result = xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)
