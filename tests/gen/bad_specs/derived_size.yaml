arrays:
  a: {type: float, rows: H + 1, cols: W}
