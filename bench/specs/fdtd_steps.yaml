arrays:
  ez:     &grid {type: float, rows: H, cols: W, border: 0}
  hx:     *grid
  hy:     *grid
  medium: *grid
params: {steps: int}
ops:
  run: |
    repeat (t, steps) {
        hx -= 0.5 * (ez[i + 1][j] - ez)
        hy += 0.5 * (ez[i][j + 1] - ez)
        ez += medium * (hy - hy[i][j - 1] - hx + hx[i - 1][j])
        ez[H / 2][W / 2] += sin(0.1 * t)
    }
