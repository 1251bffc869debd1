doc: Looks a row up for each token.
arrays:
  table: {type: bfloat16, rows: V, cols: D, border: 0}
  token: {type: int, rows: N, cols: 1}
  y:     {type: bfloat16, rows: N, cols: D}
ops:
  run: y = table[token][j]
