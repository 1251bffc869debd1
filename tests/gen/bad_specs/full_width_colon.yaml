arrays:
  a：{type: float, rows: H, cols: W}
