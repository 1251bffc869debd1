doc: Bilinear interpolation of an RGGB Bayer mosaic.
arrays:
  a: {type: uint16, rows: H, cols: W, border: mirror}
  b: {type: ushort3, rows: H, cols: W}
ops:
  run: |
    let beside = (a[i][j - 1] + a[i][j + 1]) >> 1
    let upright = (a[i - 1][j] + a[i + 1][j]) >> 1
    let cross = (beside + upright) >> 1
    let corners = (a[i - 1][j - 1] + a[i - 1][j + 1] + a[i + 1][j - 1] + a[i + 1][j + 1]) >> 2
    let in_red_row = j % 2 == 0 ? vec(a, cross, corners) : vec(beside, a, upright)
    let in_blue_row = j % 2 == 0 ? vec(upright, a, beside) : vec(corners, cross, a)
    b = i % 2 == 0 ? in_red_row : in_blue_row
