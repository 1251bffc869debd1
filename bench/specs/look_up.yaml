doc: Maps each byte through a table.
arrays:
  a:     &picture {type: uint8, rows: H, cols: W}
  b:     *picture
  table: {type: uint8, rows: 1, cols: 256, border: clamp}
ops:
  run: b = table[0][a]
