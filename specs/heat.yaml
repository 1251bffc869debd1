doc: Heat diffusion on a plate with insulated edges.
arrays:
  u:        {type: float, rows: H, cols: W, border: clamp}
  next:     {type: float, rows: H, cols: W}
  residual: {type: float, rows: 1, cols: 1}
params:
  rate: {type: float, doc: Stable up to 0.25.}
ops:
  step: next = u + rate * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
  jacobi:
    doc: One Jacobi step and its largest change, in a single pass.
    do: |
      next = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1])
      residual = all_max(abs(next - u))
