doc: Transposes bytes.
arrays:
  a: {type: uint8, rows: H, cols: W}
  b: {type: uint8, rows: W, cols: H}
ops:
  run: b = a[j][i]
