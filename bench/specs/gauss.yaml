doc: A 5 x 5 binomial blur.
arrays:
  a: &picture {type: uint8, rows: H, cols: W, border: clamp}
  b: *picture
functions:
  across(y): a[y][j - 2] + 4 * (a[y][j - 1] + a[y][j + 1]) + 6 * a[y][j] + a[y][j + 2]
ops:
  run: |
    b = (across(i - 2) + 4 * (across(i - 1) + across(i + 1)) + 6 * across(i) + across(i + 2)
         + 128) >> 8
