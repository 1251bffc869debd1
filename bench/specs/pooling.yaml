doc: Sequences whose items are vectors.
arrays:
  tokens: {type: bfloat16, planes: B, rows: len, cols: E, layout: jagged, border: 0}
  ids:    {type: int, planes: B, rows: len, cols: 1, layout: jagged}
  table:  {type: bfloat16, rows: V, cols: E, border: 0}
  pooled: {type: bfloat16, planes: B, rows: 1, cols: E}
  padded: {type: bfloat16, planes: B, rows: L, cols: E}
ops:
  pool: pooled = col_sum(tokens)
  pad: padded = tokens[i][j]
  embed: pooled = col_sum(table[ids][j])
