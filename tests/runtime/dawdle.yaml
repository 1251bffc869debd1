doc: An op that takes milliseconds, to show what is ordered after it.
arrays:
  count: {type: float, rows: 1, cols: 1}
params:
  n: int
ops:
  slowly_add: count += sum(k, 1, n, sin(count + k) * 0 + 1)
  twice: count *= 2
