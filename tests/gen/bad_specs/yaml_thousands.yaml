arrays:
  a: {type: float, rows: 1,024, cols: 4}
