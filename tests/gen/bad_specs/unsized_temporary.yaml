arrays:
  a:   {type: float, rows: H, cols: W}
  own: {type: float, rows: N, cols: W, temporary: true}
