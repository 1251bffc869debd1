doc: The likeliest token of each row of logits.
arrays:
  x:    {type: bfloat16, rows: N, cols: D}
  best: {type: int64, rows: N, cols: 1}
ops:
  run: best = row_argmax(x)
