doc: Draws each sequence's next token, with penalties, a temperature, top-k and top-p.
constants: {K: 50}
arrays:
  logits: {type: float, rows: N, cols: V}
  seen:   {type: int16, rows: N, cols: V, doc: How often each token has come up so far.}
  token:  {type: int,   rows: N, cols: 1}
params:
  repetition:  {type: float, doc: Scales the logit of a token that has come up. 1 leaves it.}
  frequency:   {type: float, doc: Is taken from a logit for each time.}
  temperature: float
  p:           {type: float, doc: The share of the K likeliest tokens' probability to draw from.}
  seed:        uint64
ops:
  sample: |
    let scaled = seen == 0 ? logits : logits > 0 ? logits / repetition : logits * repetition
    let score = (scaled - frequency * seen) / temperature
    let best = row_top(score, K)
    let odds = exp(best - row_max(best))
    let weight = row_cumsum(odds) - odds < p * row_sum(odds) ? odds : 0
    let is_past = row_cumsum(weight) > random(seed, i) * row_sum(weight)
    token = row_sum(j == row_argmax(is_past) ? row_argtop(score, K) : 0)
