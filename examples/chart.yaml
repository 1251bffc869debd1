doc: Draws a histogram as bars.
arrays:
  counts: {type: int, rows: 1, cols: bins, border: 0}
  colour: {type: uchar3, rows: H, cols: W}
ops:
  draw: |
    let height = 0.95 * H * counts[0][j * bins / W] / all_max(counts)
    colour = H - i <= height ? vec(31, 111, 197) : vec(255, 255, 255)
