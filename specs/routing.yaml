doc: Routes each token to its K best experts, and lists these choices expert by expert.
constants: {K: 4}
arrays:
  scores:  {type: float, rows: N, cols: E}
  expert:  {type: int,   rows: N, cols: K, border: 0}
  weight:  {type: float, rows: N, cols: K}
  order:   {type: int,   rows: 1, cols: N * K, doc: The choice in each place of the list.}
  place:   {type: int,   rows: 1, cols: N * K, doc: Each choice's place. Its number is token * K + k.}
  ends:    {type: int,   rows: 1, cols: E, doc: Where each expert's part of the list ends.}
  choices: {type: int,   rows: 1, cols: N * K, temporary: true}
  load:    {type: int,   rows: 1, cols: E, temporary: true}
ops:
  route: |
    let odds = exp(row_top(scores, K) - row_max(scores))
    weight = odds / row_sum(odds)
    expert = row_argtop(scores, K)
    choices = expert[j / K][j % K]
    order = row_argsort(choices)
    place = row_rank(choices)
    load[0][choices] += 1
    ends = row_cumsum(load)
