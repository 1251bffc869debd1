doc: Weights of four bits, two in a byte, with a scale for each group of 128.
math: fast
arrays:
  packed: {type: uint8, rows: N, cols: D / 2, border: 0}
  scale:  {type: float16, rows: N, cols: D / 128, border: 0}
  weight: {type: float16, rows: N, cols: D}
ops:
  run: weight = ((packed[i][j / 2] >> 4 * (j % 2) & 15) - 8) * scale[i][j / 128]
