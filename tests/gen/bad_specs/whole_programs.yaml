arrays:
  u:     {type: float, rows: H, cols: W, border: 0}
  bytes: {type: uint8, rows: H, cols: W}
  wide:  {type: float, rows: H, cols: V}
  hits:  {type: float, rows: H, cols: len, layout: jagged, border: 0}
  n:     {type: int, rows: 1, cols: 1}
params: {rate: float, taps: "float[3]"}
functions:
  twice(x): 2 * x
  loops(x): repeat (2) x = 1; return x
ops:
  step: u = u[i - 1][j] * rate * taps[0]
  misspelt: stpe()
  function: twice()
  positional: step(0.5)
  half_named: step(rate = 1, 2)
  unknown_argument: step(n = 1)
  given_twice: step(rate = 1, rate = 2)
  other_type: step(u = bytes)
  jagged_for_rectangle: step(u = hits)
  value_for_array: step(u = 1)
  varying_value: step(rate = u)
  value_for_table: step(taps = 1)
  ping: pong()
  pong: ping()
  no_count: repeat () step()
  real_count: repeat (rate) step()
  count_from_data: repeat (n) step()
  counter_hides: repeat (rate, 3) step()
  counter_assigned: repeat (t, 3) { t = 1; step() }
  varying_break: repeat (3) { step(); if (u > 0) break }
  continues: repeat (3) { step(); continue }
  in_a_loop: for (k = 0; k < 3; k++) step()
  in_a_function: u = loops(u)
  in_a_recurrence: {along: i, do: step()}
  two_shapes: let t = u[i][j + 1]; step(); u = t; wide = t
  jagged_rows: {along: i, do: "hits = hits[i - 1][j + 1]"}
  own_row: {along: i, do: "u = u[i - 1][j + 1] + u[i][j + 1]"}
  no_border: u = bilinear(bytes, 0.5, 0.5)
  scalar_channel: u = (u + 1)[0]
