doc: >
  Fits a batch of pictures into a network's square input, between grey bars. Give it tensor[:, 0],
  tensor[:, 1] and tensor[:, 2] of an NCHW tensor, which it fills in one pass.
constants:
  mean: vec(0.485, 0.456, 0.406)
  deviation: vec(0.229, 0.224, 0.225)
  bar: 114
arrays:
  pictures: {type: uchar3, planes: N, rows: H, cols: W, border: clamp}
  red:      &channel {type: half, planes: N, rows: S, cols: S}
  green:    *channel
  blue:     *channel
functions:
  bilinear(y, x): |
    let r = int(floor(y)); let c = int(floor(x))
    let above = lerp(pictures[r][c], pictures[r][c + 1], x - c)
    let below = lerp(pictures[r + 1][c], pictures[r + 1][c + 1], x - c)
    return lerp(above, below, y - r)
ops:
  fit: |
    let scale = float(max(H, W)) / S
    let y = (i + 0.5 - S / 2.0) * scale + H / 2.0
    let x = (j + 0.5 - S / 2.0) * scale + W / 2.0
    let colour = y >= 0 and y < H and x >= 0 and x < W ? bilinear(y - 0.5, x - 0.5) : bar
    let normal = (colour * (1 / 255.0) - mean) * (1 / deviation)
    red = normal.r; green = normal.g; blue = normal.b
