arrays:
  a: {dtype: float, rows: H, cols: W}
  b: {type: float, height: H, width: W}
  c: {type: float, shape: [H, W]}
  d: {type: float, rows: H, columns: W}
  e: {type: float, rows: H, cols: W, pitched: true}
  f: {type: float, rows: H, cols: W, depth: D}
  g: {type: float, rows: H, cols: W, batch: B}
  h: {type: float, rows: H, cols: W, border: zero}
