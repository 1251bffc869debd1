arrays:
  u:   &grid {type: float, rows: H, cols: W, border: clamp}
  old: {<<: *grid, temporary: true}
params: {steps: int, tolerance: float}
functions:
  next(): u + 0.2 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
ops:
  run: repeat (steps) u = next()
  fast: {math: fast, do: repeat (steps) u = next()}
  settle: |
    repeat (steps / 10) {
        repeat (9) u = next()
        old = u
        u = next()
        if (all_max(abs(u - old)) < tolerance) break
    }
