arrays:
  x:      {type: float, rows: H, cols: W}
  y:      {type: float, rows: H, cols: W}
  counts: {type: int, rows: 1, cols: 4}
  narrow: {type: bfloat16, rows: H, cols: W}
  values: {type: float, rows: N, cols: len, layout: jagged}
  totals: {type: float, rows: N, cols: 1}
params: {gain: float, shift: int8, flips: bool, lanes: uint64}
ops:
  scale: 'y = (x * gain + shift + int(lanes % 4)) * (flips ? -1 : 1)'
  count: counts[0][int(x)] += 1; narrow = x
  sums: totals = row_sum(values)
