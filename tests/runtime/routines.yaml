arrays:
  u:      {type: float, rows: H, cols: W, border: clamp}
  v:      {type: float, rows: H, cols: W, border: clamp}
  old:    {type: float, rows: H, cols: W, temporary: true}
  small:  {type: float, rows: (H + 1) / 2, cols: (W + 1) / 2, border: 0, temporary: true}
  other:  {type: float, rows: N, cols: M, border: 0}
  rounds: {type: int, rows: 1, cols: 1}
  pt:     {type: float, rows: N, cols: len, layout: jagged}
  picked: {type: float, rows: N, cols: kept, layout: jagged, temporary: true}
  good:   {type: float, rows: N, cols: passed, layout: jagged}
  sums:   {type: float, rows: N, cols: 1}
  huge:   {type: double, rows: H * 1000000000, cols: W * 100000, border: 0, temporary: true}
params: {steps: int, rate: float, tolerance: float, taps: "float[3]"}
constants:
  shift_left: [0, 0, 1]
ops:
  step: u = u + rate * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
  diffuse: repeat (steps) step()
  settle: |
    repeat (t, steps) {
        repeat (2) step(rate = 0.25)
        old = u
        step(rate = 0.25)
        rounds = t + 1
        if (all_max(abs(u - old)) < tolerance) break
    }
  accumulate: old += u; u = old
  accumulate_twice: repeat (2) accumulate()
  both_sizes: accumulate_twice(); accumulate(u = other)
  halve: small = u[2 * i][2 * j]
  sum_small: rounds = all_sum(small)
  sum_half: halve(); sum_small()
  input_first: u = v + 1; u = u[i][j + 1]
  input_last: u = 1; rounds = u[0][1] + all_sum(v)
  mismatch: u = 5; input_first(v = other)
  too_large: u = 5; huge = 1; rounds = huge[0][0]
  rate_from_data: step(rate = 1 / all_max(v))
  filter_row: u = sum(k, 0, 2, taps[k] * u[i][j + k - 1])
  filter_twice: filter_row(); filter_row(taps = shift_left)
  pick: {keep: pt > 2, do: picked = pt}
  sum_picked: pick(); sums = row_sum(picked)
  pass: {keep: pt > 2, do: good = pt}
  sum_passed: pass(); good *= 2; sums = row_sum(good)
  nested: |
    rounds = 0
    repeat (a, 4) {
        repeat (b, 5) {
            if (rounds % 10 >= a + 1) break
            rounds += 1
        }
        if (rounds > tolerance) {
            rounds += 1000
            break
        } else {
            u = u[i][j + 1]
        }
        rounds += 100
    }
