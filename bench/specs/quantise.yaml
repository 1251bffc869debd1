doc: Quantises each row to int8, with a scale of its own.
math: fast
arrays:
  x:     {type: bfloat16, rows: N, cols: D}
  q:     {type: int8, rows: N, cols: D}
  scale: {type: float, rows: N, cols: 1}
ops:
  run: |
    let unit = row_max(abs(x)) / 127
    scale = unit
    q = sat(x / unit)
