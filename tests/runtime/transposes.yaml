doc: Transposed reads of narrow types.
arrays:
  bytes: {type: uint8, rows: W, cols: H}
  bytes_out: {type: uint8, rows: H, cols: W}
  pixels: {type: uchar3, rows: W, cols: H, border: clamp}
  pixels_out: {type: uchar3, rows: H, cols: W}
ops:
  transpose: bytes_out = bytes[j][i]
  turn_left: pixels_out = pixels[j][H - 1 - i]
