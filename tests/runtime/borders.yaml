doc: Every border, at a constant offset and at one that is known only at run time.
arrays:
  clamped:   {type: int, rows: H, cols: W, border: clamp}
  wrapped:   {type: int, rows: H, cols: W, border: wrap}
  mirrored:  {type: int, rows: H, cols: W, border: mirror}
  reflected: {type: int, rows: H, cols: W, border: reflect}
  fenced:    {type: int, rows: 1, cols: W, border: -9}
  found:     {type: int4, rows: H, cols: W}
  beyond:    {type: int, rows: 1, cols: W}
  rows:      {type: int, rows: N, cols: len, layout: jagged, border: mirror}
  padded:    {type: int, rows: N, cols: 5}
  inner:     {type: int, rows: -1 + N, cols: 1}
params:
  d: int
ops:
  near: found = vec(clamped[i][j - 4], wrapped[i][j - 4], mirrored[i][j - 4], reflected[i][j - 4])
  far: found = vec(clamped[i][j + d], wrapped[i][j + d], mirrored[i][j + d], reflected[i][j + d])
  fence: beyond = fenced[0][j + 2]
  measure: inner = N
  pad: padded = rows[i][j - 1]
