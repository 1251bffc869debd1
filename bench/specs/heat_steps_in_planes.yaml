arrays:
  u: {type: float, planes: D, rows: H, cols: W, border: clamp}
params: {steps: int}
functions:
  around(): u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]
ops:
  apart: repeat (steps) u += 0.2 * (around() - 4 * u)
  volume: repeat (steps) u += 0.1 * (u[plane - 1][i][j] + u[plane + 1][i][j] + around() - 6 * u)
