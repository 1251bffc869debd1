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
params:
  radius: int
ops:
  to_grey:
    doc: BT.601 luma.
    do: grey = sat(0.299 * rgb.r + 0.587 * rgb.g + 0.114 * rgb.b)
  sobel: |
    let left = grey[i - 1][j - 1] + 2 * grey[i][j - 1] + grey[i + 1][j - 1]
    let right = grey[i - 1][j + 1] + 2 * grey[i][j + 1] + grey[i + 1][j + 1]
    let above = grey[i - 1][j - 1] + 2 * grey[i - 1][j] + grey[i - 1][j + 1]
    let below = grey[i + 1][j - 1] + 2 * grey[i + 1][j] + grey[i + 1][j + 1]
    edges = sat(abs(right - left) + abs(below - above))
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
      let p = (rgb / 255.0 - vec(0.485, 0.456, 0.406)) / vec(0.229, 0.224, 0.225)
      red = p.r; green = p.g; blue = p.b
