doc: Halves a picture's width and height, by the mean of four pixels.
arrays:
  a: {type: uint8, rows: H, cols: W, border: clamp}
  b: {type: uint8, rows: H / 2, cols: W / 2}
ops:
  run: |
    let upper = a[2 * i][2 * j] + a[2 * i][2 * j + 1]
    let lower = a[2 * i + 1][2 * j] + a[2 * i + 1][2 * j + 1]
    b = (upper + lower + 2) >> 2
