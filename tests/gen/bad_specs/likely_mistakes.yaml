arrays:
  n: {type: int, rows: H, cols: W}
  u: {type: uint64, rows: H, cols: W}
  x: {type: float, rows: H, cols: W}
ops:
  chain: n = 0 < j < W
  complement: n = ~(n > 0)
  power: x = x ** 2
  caret: x = x ^ 2
  remainder: x = x % 2
  half: x = 1 / 2 * x
  octal: n = 010
  comment: x = x // 2
  increment: n++
  comparison: n == 1
