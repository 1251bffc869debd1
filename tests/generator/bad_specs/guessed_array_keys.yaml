arrays:
  a: {dtype: float, rows: H, cols: W}
  b: {type: float, height: H, width: W}
  c: {type: float, shape: [H, W]}
  d: {type: float, rows: H, columns: W}
  e: {type: float, rows: H, cols: W, pitched: true}
