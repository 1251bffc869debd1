constants: {K: 50}
arrays:
  logits: {type: float, rows: N, cols: V}
  chance: {type: float, rows: N, cols: 1}
  token:  {type: int64, rows: N, cols: 1}
params: {temperature: float, p: float}
ops:
  run: |
    let best = row_top(logits / temperature, K)
    let odds = exp(best - row_max(best))
    let weight = row_cumsum(odds) - odds < p * row_sum(odds) ? odds : 0
    let is_past = row_cumsum(weight) > chance * row_sum(weight)
    token = row_sum(j == row_argmax(is_past) ? row_argtop(logits / temperature, K) : 0)
