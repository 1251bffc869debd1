types: {T: [float, uint8, half], Index: [int32, int64]}
constants: {R: 1}
arrays:
  x:      {type: T,     rows: N, cols: D, border: clamp}
  y:      {type: T,     rows: N, cols: D}
  half_y: {type: T,     rows: (N + 1) / 2, cols: D}
  sums:   {type: float, rows: N, cols: 1}
  totals: {type: float, rows: 1, cols: D}
  label:  {type: Index, rows: N, cols: 1}
  counts: {type: int,   rows: 1, cols: 4}
  picked: {type: T,     rows: N, cols: 1}
  other:  {type: float, rows: M, cols: 1}
  text:   {type: uint8, rows: N, cols: len, layout: jagged}
  upper:  {type: uint8, rows: N, cols: len, layout: jagged}
  from:   {type: int,   rows: N, cols: kept, layout: jagged}
params: {offset: T, taps: "T[2]"}
ops:
  shift: y = x + offset * R
  weigh: y = (T)(taps[0] * x) + taps[1]
  both: sums = row_sum(x); totals = col_sum(x)
  positive: if (x > 2) y = x
  accumulate: y += x
  count: counts[0][label] += 1
  pick: picked = x[i][label]
  differences: y = x - x[i - 1][j]
  running: y = col_cumsum(x)
  halve: half_y = x[2 * i][j]
  unrelated: other = 1
  rounded: sums = T(sums)
  plain: sums = 2 * sums
  twice: shift(); plain(); y = 2 * y
  shout: upper = text - 32; sums = len
  letters: {keep: text > 98, do: from = j}
