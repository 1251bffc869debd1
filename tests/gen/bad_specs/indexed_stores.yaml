arrays:
  a:      {type: float, rows: H, cols: W}
  n:      {type: int, rows: H, cols: W}
  other:  {type: int, rows: R, cols: C}
  counts: {type: int, rows: 1, cols: bins, border: 0}
  sums:   {type: float, rows: 1, cols: bins}
  marks:  {type: uint8, rows: 1, cols: bins}
  y:      {type: float, rows: H, cols: W, border: 0}
ops:
  times: counts[0][n] *= 2
  narrow: marks[0][n] += 1
  real_bits: sums[0][n] |= 1
  two_signs: if (n > 0) { counts[0][n] += 1; counts[0][n + 1] max= 2 }
  two_ranges: if (true) { counts[0][n] += 1; sums[0][other] += 1 }
  no_range: counts[0][2 * j] += 1
  not_over_it: {over: other, do: "counts[0][n] += 1"}
  over_nothing: {over: nothing, do: "counts[0][n] += 1"}
  in_a_recurrence: {along: j, do: "y = y[i][j - 1]; counts[0][n] += 1"}
