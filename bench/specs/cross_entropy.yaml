doc: The loss of each row of logits against its label.
math: fast
arrays:
  x:     {type: bfloat16, rows: N, cols: D, border: 0}
  label: {type: int64, rows: N, cols: 1}
  loss:  {type: float, rows: N, cols: 1}
ops:
  run: |
    let top = row_max(x)
    loss = top + log(row_sum(exp(x - top))) - x[i][label]
