math: fast
arrays:
  grey:   &picture {type: float, rows: H, cols: W, border: clamp}
  result: *picture
  gx:     &stage {<<: *picture, temporary: true}
  gy:     *stage
functions:
  box(a, b): sum(u, -1, 1, v, -1, 1, a[i + u][j + v] * b[i + u][j + v])
ops:
  run: |
    gx = sum(k, -1, 1, (2 - abs(k)) * (grey[i + k][j + 1] - grey[i + k][j - 1])) / 8
    gy = sum(k, -1, 1, (2 - abs(k)) * (grey[i + 1][j + k] - grey[i - 1][j + k])) / 8
    let xx = box(gx, gx); let xy = box(gx, gy); let yy = box(gy, gy)
    result = xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)
