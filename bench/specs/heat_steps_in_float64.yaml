math: fast
arrays:
  u: {type: double, rows: H, cols: W, border: clamp}
params: {steps: int}
ops:
  run: repeat (steps) u += 0.2 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
