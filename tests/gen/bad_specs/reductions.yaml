arrays:
  hits: {type: float, rows: N, cols: len, layout: jagged}
  s:    {type: float, rows: N, cols: 1}
  t:    {type: float, rows: 1, cols: 1}
ops:
  columns: t = all_sum(col_sum(hits))
  shapeless: t = all_sum(i)
  bare: s = sum(hits)
  unreduced: t = row_sum(hits)
