doc: Filters on RGB and grey images.
arrays:
  rgb:     {type: uchar3, rows: H, cols: W, border: mirror}
  blurred: {type: uchar3, rows: H, cols: W}
  grey:    {type: uint8, rows: H, cols: W, border: clamp}
  edges:   {type: uint8, rows: H, cols: W}
  small:   {type: uchar3, rows: h, cols: w}
  red:     &plane {type: float16, rows: H, cols: W}
  green:   *plane
  blue:    *plane
constants:
  luma: vec(0.299, 0.587, 0.114)
  mean: vec(0.485, 0.456, 0.406)
  deviation: vec(0.229, 0.224, 0.225)
functions:
  column(x): grey[i - 1][x] + 2 * grey[i][x] + grey[i + 1][x]
  line(y): grey[y][j - 1] + 2 * grey[y][j] + grey[y][j + 1]
params:
  radius: int
ops:
  to_grey:
    doc: BT.601 luma.
    do: grey = sat(dot(luma, rgb))
  sobel: edges = sat(abs(column(j + 1) - column(j - 1)) + abs(line(i + 1) - line(i - 1)))
  box_blur: |
    let side = 2 * radius + 1
    let total = sum(u, -radius, radius, sum(v, -radius, radius, rgb[i + u][j + v]))
    blurred = sat(float(total) / (side * side))
  resize:
    doc: Bilinear, with pixel centres at half-integers.
    do: |
      let y = clamp((i + 0.5) * H / h - 0.5, 0, H - 1)
      let x = clamp((j + 0.5) * W / w - 0.5, 0, W - 1)
      let row = int(y); let col = int(x)
      let upper = lerp(rgb[row][col], rgb[row][col + 1], x - col)
      let lower = lerp(rgb[row + 1][col], rgb[row + 1][col + 1], x - col)
      small = sat(lerp(upper, lower, y - row))
  to_planes:
    doc: Planes normalised with ImageNet's mean and deviation.
    do: |
      let p = (rgb / 255.0 - mean) / deviation
      red = p.r; green = p.g; blue = p.b
