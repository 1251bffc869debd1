arrays:
  a:    {type: float, rows: H, cols: W}
  rows: {type: float, rows: H, cols: len, layout: jagged, temporary: true}
