doc: An affine warp with bilinear interpolation.
math: fast
arrays:
  a: &picture {type: float, rows: H, cols: W, border: 0}
  b: *picture
ops:
  run: |
    let y = 0.0998 * j + 0.995 * i - 500
    let x = 0.995 * j - 0.0998 * i + 500
    let top = int(floor(y)); let left = int(floor(x))
    let upper = lerp(a[top][left], a[top][left + 1], x - left)
    let lower = lerp(a[top + 1][left], a[top + 1][left + 1], x - left)
    b = lerp(upper, lower, y - top)
