doc: Normalises interleaved RGB as ImageNet's models expect, into a plane for each colour.
arrays:
  a:     {type: uchar3, rows: H, cols: W}
  red:   &plane {type: float16, rows: H, cols: W}
  green: *plane
  blue:  *plane
ops:
  run: |
    let normal = (a / 255.0 - vec(0.485, 0.456, 0.406)) / vec(0.229, 0.224, 0.225)
    red = normal.r; green = normal.g; blue = normal.b
