doc: A step of the wave equation, of eighth order in space.
math: fast
constants:
  weights: [1.6, -0.2, 0.0254, -0.00179]
arrays:
  now:   &grid {type: float, rows: H, cols: W, border: clamp}
  other: *grid
  speed: *grid
functions:
  ring(k): now[i - k][j] + now[i + k][j] + now[i][j - k] + now[i][j + k]
ops:
  run: other = 2 * now - other + speed * (sum(k, 1, 4, weights[k - 1] * ring(k)) - 5.69 * now)
