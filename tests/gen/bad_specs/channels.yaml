arrays:
  rgb:  {type: uchar3, rows: H, cols: W}
  uv:   {type: uchar2, rows: H, cols: W}
  grey: {type: uint8, rows: H, cols: W}
  five: {type: float, channels: 5, rows: H, cols: W}
ops:
  mix: rgb = rgb + uv
  alpha: grey = rgb.a
  scalar: grey = grey.r
  narrow: grey = rgb
  counter: grey = sum(1, 0, 3, grey)
