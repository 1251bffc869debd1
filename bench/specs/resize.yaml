doc: Bilinear resizing, with pixels' centres at half coordinates.
math: fast
arrays:
  a: {type: uchar3, rows: H, cols: W, border: clamp}
  b: {type: uchar3, rows: h, cols: w}
ops:
  run: |
    let y = (i + 0.5) * H / h - 0.5
    let x = (j + 0.5) * W / w - 0.5
    let top = int(floor(y)); let left = int(floor(x))
    let upper = lerp(a[top][left], a[top][left + 1], x - left)
    let lower = lerp(a[top + 1][left], a[top + 1][left + 1], x - left)
    b = sat(lerp(upper, lower, y - top))
