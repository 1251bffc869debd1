arrays:
  a: {type: float, rows:4, cols: 4}
