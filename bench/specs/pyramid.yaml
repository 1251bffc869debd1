doc: The next level of a Gaussian pyramid, which is every second pixel of a 5 x 5 blur.
arrays:
  a: {type: uint8, rows: H, cols: W, border: clamp}
  b: {type: uint8, rows: H / 2, cols: W / 2}
ops:
  run: |
    let total = sum(u, -2, 2, (u == 0 ? 6 : abs(u) == 1 ? 4 : 1) *
                sum(v, -2, 2, (v == 0 ? 6 : abs(v) == 1 ? 4 : 1) * a[2 * i + u][2 * j + v]))
    b = (total + 128) >> 8
