doc: Quantises each row to float8, with a scale of its own.
math: fast
arrays:
  x:     {type: bfloat16, rows: N, cols: D}
  q:     {type: float8_e4m3, rows: N, cols: D}
  scale: {type: float, rows: N, cols: 1}
ops:
  run: |
    scale = row_max(abs(x)) / 448
    q = x / scale
