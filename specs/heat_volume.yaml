doc: One step of heat diffusion in a block whose faces let no heat out.
arrays:
  u:    {type: float, planes: D, rows: H, cols: W, border: clamp}
  next: {type: float, planes: D, rows: H, cols: W}
params:
  rate: float
ops:
  step: |
    let around = u[plane - 1][i][j] + u[plane + 1][i][j] + u[i - 1][j] + u[i + 1][j]
      + u[i][j - 1] + u[i][j + 1]
    next = u + rate * (around - 6 * u)
