doc: Scaled attention weights, where each row has only `length` keys that count.
math: fast
arrays:
  x:      &rows {type: float16, rows: N, cols: D}
  y:      *rows
  length: {type: int, rows: N, cols: 1}
ops:
  run: |
    let score = j < length ? 0.125 * x : -inf
    let power = exp(score - row_max(score))
    y = power / row_sum(power)
