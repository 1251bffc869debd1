# Loops whose trips only a call knows, and reads and stores that go a long way.
arrays:
  table:   {type: half, planes: B, rows: V, cols: W, border: 7}
  cycle:   {type: float, planes: B, rows: V, cols: W, border: wrap}
  picks:   {type: int, planes: B, rows: H, cols: K}
  slot:    {type: int, planes: B, rows: H, cols: 1}
  x:       {type: float, planes: B, rows: H, cols: W}
  y:       {type: float, planes: B, rows: H, cols: W}
  of_row:  {type: float, planes: B, rows: H, cols: 1}
  factors: {type: float, rows: 1, cols: K}
  signal:  {type: float, rows: R, cols: C, border: 3}
  sampled: {type: float, rows: R, cols: C / 4}
  centres: {type: float, rows: M, cols: C}
  apart:   {type: float, rows: R, cols: M, temporary: true}
  nearest: {type: int, rows: R, cols: 1}
params: {down: int, right: int}
ops:
  bag: y = sum(k, 0, K - 1, table[picks[i][k] - 20][j])
  best: |
    var top = 0.0
    for (k = 0; k < K; k++) {
        let pick = picks[i][k]
        if (pick % 3) top = max(top, cycle[pick][j] - k)
    }
    x = top
  horner: |
    var total = 0.0
    for (k = 0; k < K; k++) total = total * x + factors[0][k]
    y = total
  roll: y = cycle[i - down][j - right]
  place: table[slot][j] = x
  divide: y = x / of_row
  decimate: sampled = sum(k, 0, 13, (k + 1) * signal[i][4 * j - k])
  assign: |
    apart = sum(k, 0, C - 1, abs(signal[i][k] - centres[j][k]))
    nearest = row_argmin(apart)
