arrays:
  x:       &jagged {type: int, rows: N, cols: len, layout: jagged, border: 0}
  y:       *jagged
  s:       {type: int, rows: N, cols: 1}
  places:  {type: int, rows: H, cols: 1}
  good:    &kept {type: int, rows: N, cols: kept, layout: jagged}
  from:    *kept
  total:   {type: int, rows: 1, cols: 1}
  index:   {type: int64, rows: H, cols: W}
  a:       &floats {type: float, rows: H, cols: W}
  b:       *floats
  c:       *floats
  spread:  {type: float, rows: H, cols: 1}
  bins:    {type: int, rows: R, cols: C}
  marks:   {type: uint8, rows: R, cols: C}
  highest: {type: int16, rows: R, cols: C}
  picks:   {type: uint8, planes: B, rows: H, cols: W}
  tallies: {type: int16, planes: B, rows: 1, cols: C}
  weights: {type: float, rows: R, cols: D}
params:
  cut: int
ops:
  negate: y = -x
  place: y = x + 1000 * j + i
  sum_rows: s = row_sum(x)
  sum_all: total = all_sum(x)
  scan: y = row_cumsum(x)
  recur: {along: j, do: "y = x - y[i][j - 1]"}
  select: {keep: x > cut, do: good = x; from = j}
  first_two: {keep: j < 2, over: x, do: good = j}
  count: bins[0][x] += 1
  scatter: |
    let row = index >> 32
    let col = int32(index)
    bins[row][col] += 3
    marks[row][col] = 7
    highest[row][col] max= j
  scatter_far: bins[0][index] -= 1
  tally: tallies[plane][0][picks] += 1; weights[picks % 4][picks / 4] -= 0.5
  scan_both_ways: b = row_cumsum(a); c = col_cumsum(a)
  deviate: spread = row_std(a)
  add_rows: weights[places][j] += a; highest[places][j] max= int(a)
