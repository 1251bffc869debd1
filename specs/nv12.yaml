doc: A video frame with chroma at half the resolution.
arrays:
  luma:   {type: uint8, rows: H, cols: W}
  chroma: {type: uchar2, rows: (H + 1) / 2, cols: (W + 1) / 2, border: clamp}
  rgb:    {type: uchar3, rows: H, cols: W}
ops:
  to_rgb:
    doc: BT.601 limited range, in 8-bit fixed point.
    do: |
      let y = 298 * (luma - 16) + 128
      let c = chroma[i / 2][j / 2] - 128
      rgb = sat(vec(y + 409 * c.y, y - 100 * c.x - 208 * c.y, y + 516 * c.x) >> 8)
