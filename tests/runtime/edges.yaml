doc: Stencils that reach unevenly, on each size of scalar.
arrays:
  bytes:      {type: uint8, rows: H, cols: W, border: clamp}
  bytes_out:  {type: uint8, rows: H, cols: W}
  pixels:     {type: uchar3, rows: H, cols: W, border: wrap}
  pixels_out: {type: uchar3, rows: H, cols: W}
  shorts:     {type: uint16, rows: H, cols: W, border: 7}
  shorts_out: {type: uint16, rows: H, cols: W}
  longs:      {type: uint64, rows: H, cols: W, border: reflect}
  longs_out:  {type: uint64, rows: H, cols: W}
ops:
  around_bytes: bytes_out = bytes[i - 1][j - 2] + 3 * bytes[i + 1][j + 3]
  around_pixels: pixels_out = pixels[i][j - 1] + 3 * pixels[i + 1][j + 1]
  right_of_shorts: shorts_out = shorts[i - 1][j + 2] + 3 * shorts[i][j + 5]
  left_of_longs: longs_out = longs[i][j - 3] + 3 * longs[i + 2][j - 1]
