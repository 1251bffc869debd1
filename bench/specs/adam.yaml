doc: A step of the Adam optimiser, in place, with gradients of half the width.
math: fast
arrays:
  weight:   &state {type: float, rows: N, cols: D}
  mean:     *state
  square:   *state
  gradient: {type: bfloat16, rows: N, cols: D}
params:
  rate: float
ops:
  run: |
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient * gradient
    weight -= rate * mean / (sqrt(square) + 1e-8)
