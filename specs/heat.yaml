doc: Heat diffusion on a plate with insulated edges.
arrays:
  u:        {type: float, rows: H, cols: W, border: clamp}
  next:     {type: float, rows: H, cols: W}
  residual: {type: float, rows: 1, cols: 1}
  hottest:  {type: float, rows: 1, cols: 1}
params:
  rate: {type: float, doc: Stable up to 0.25.}
  steps: int
functions:
  around(a): a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]
ops:
  step: next = u + rate * (around(u) - 4 * u)
  diffuse: repeat (steps) u += rate * (around(u) - 4 * u)
  jacobi:
    doc: One Jacobi step and its largest change, in a single pass.
    do: |
      next = 0.25 * around(u)
      residual = all_max(abs(next - u))
  find_hottest: hottest = all_max(u)
