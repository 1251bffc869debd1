arrays:
  a:     {type: float, rows: H, cols: W, border: "vec(1, 2)"}
  maybe: {type: float, rows: H, cols: W, temporary: sometimes}
