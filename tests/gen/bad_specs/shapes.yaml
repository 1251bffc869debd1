arrays:
  a:     {type: float, rows: H, cols: W}
  other: {type: float, rows: H, cols: V}
  row:   {type: float, rows: 1, cols: W}
  hits:  {type: float, rows: H, cols: len, layout: jagged}
ops:
  mismatch: a = other
  shrink: row = a
  two_targets: {along: i, do: a = 1; other = 2}
  ragged: hits = hits + row
