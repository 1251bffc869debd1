doc: A 5 x 5 binomial blur.
arrays:
  a: &picture {type: uint8, rows: H, cols: W, border: clamp}
  b: *picture
ops:
  run: |
    let row0 = a[i - 2][j - 2] + 4 * (a[i - 2][j - 1] + a[i - 2][j + 1]) + 6 * a[i - 2][j] + a[i - 2][j + 2]
    let row1 = a[i - 1][j - 2] + 4 * (a[i - 1][j - 1] + a[i - 1][j + 1]) + 6 * a[i - 1][j] + a[i - 1][j + 2]
    let row2 = a[i][j - 2] + 4 * (a[i][j - 1] + a[i][j + 1]) + 6 * a[i][j] + a[i][j + 2]
    let row3 = a[i + 1][j - 2] + 4 * (a[i + 1][j - 1] + a[i + 1][j + 1]) + 6 * a[i + 1][j] + a[i + 1][j + 2]
    let row4 = a[i + 2][j - 2] + 4 * (a[i + 2][j - 1] + a[i + 2][j + 1]) + 6 * a[i + 2][j] + a[i + 2][j + 2]
    b = (row0 + 4 * (row1 + row3) + 6 * row2 + row4 + 128) >> 8
