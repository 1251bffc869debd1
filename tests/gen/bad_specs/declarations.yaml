arrays:
  a: {type: char, rows: H, cols: W}
  b: {type: long, rows: H, cols: W}
  c: {type: flaot, rows: H, cols: W}
  d: {type: float, rows: -1, cols: 2.5}
  e: {type: float, cols: W}
  f: {type: uint8, rows: H, cols: W, border: 300}
  g: {type: float, rows: H, cols: W, layout: ragged}
  h: {type: float, rows: H, cols: W, layout: jagged}
  k: {type: float, rows: 2, cols: [3, 0, 5], layout: jagged}
