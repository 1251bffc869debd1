doc: A step of the wave equation, of eighth order in space.
math: fast
arrays:
  now:   &grid {type: float, rows: H, cols: W, border: clamp}
  other: *grid
  speed: *grid
ops:
  run: |
    let around = sum(k, 1, 4, (k == 1 ? 1.6 : k == 2 ? -0.2 : k == 3 ? 0.0254 : -0.00179) *
                              (now[i - k][j] + now[i + k][j] + now[i][j - k] + now[i][j + k]))
    other = 2 * now - other + speed * (around - 5.69 * now)
