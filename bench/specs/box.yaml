doc: A box filter whose radius is given at each call.
arrays:
  a: &picture {type: uint8, rows: H, cols: W, border: clamp}
  b: *picture
params:
  r: int
ops:
  run: b = sat(float(sum(u, -r, r, sum(v, -r, r, a[i + u][j + v]))) / ((2 * r + 1) * (2 * r + 1)))
