# Filters and indexed stores, which the CPU's threads must share without meeting.
arrays:
  x:       {type: float, rows: H, cols: W, border: clamp}
  y:       {type: float, rows: H, cols: W}
  stack:   {type: float, planes: P, rows: H, cols: W}
  ragged:  {type: float, rows: H, cols: len, layout: jagged}
  by_row:  {type: float, rows: H, cols: kept, layout: jagged}
  column:  {type: int16, rows: H, cols: kept, layout: jagged}
  by_plane: {type: float, rows: P, cols: found, layout: jagged}
  listed:  {type: double, rows: 1, cols: count, layout: jagged}
  ids:     {type: int, rows: H, cols: 1}
  bin:     {type: int, rows: H, cols: W}
  table:   {type: float, rows: M, cols: W}
  coarse:  {type: half, rows: M, cols: W}
  tables:  {type: float, planes: P, rows: M, cols: W}
  sums:    {type: float, rows: H, cols: B}
  tops:    {type: int, rows: B, cols: W}
  tallies: {type: int, planes: P, rows: 1, cols: B}
  line:    {type: float, rows: 1, cols: B}
params:
  most: int
ops:
  keep_in_rows: {keep: "x > x[i][j - 1]", do: by_row = x; column = j}
  keep_in_ragged: {keep: ragged > 0.5, do: by_row = ragged; column = j % 1000}
  keep_in_planes: {keep: stack > 0.5, do: by_plane = stack}
  keep_first: {keep: stack > 0.5, do: listed = stack, most: most}
  add_rows: table[ids][j] += x
  add_halves: coarse[ids][j] += x
  add_in_planes: tables[plane][ids][j] += 2 * stack
  flush_rows: table[ids][j] += x; x = 0
  add_and_double: table[ids][j] += x; y = 2 * x
  put_rows: table[ids][j] = x
  add_in_rows: sums[i][bin] += x
  top_in_columns: tops[bin][j] max= i
  count_in_planes: tallies[plane][0][int(stack * 100000)] += 1
  add_anywhere: line[0][bin] += x
