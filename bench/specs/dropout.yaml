doc: Drops a share of the values at random, and scales up the rest.
math: fast
arrays:
  x: {type: bfloat16, rows: N, cols: D}
  y: {type: bfloat16, rows: N, cols: D}
params:
  share: float
  seed: uint64
ops:
  run: y = where(random(seed, i * D + j) < share, 0, x / (1 - share))
