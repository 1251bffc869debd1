arrays:
  u:     &grid {type: float, rows: H, cols: W, border: 0}
  old:   *grid
  speed: *grid
params: {steps: int}
ops:
  run: |
    repeat (t, steps) {
        let next = 2 * u - old + speed * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
        old = u
        u = next + (i == H / 2 && j == W / 2 ? sin(0.1 * t) : 0)
    }
