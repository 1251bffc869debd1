doc: Sound on a staggered grid, with pressure in the cells and velocity on their faces.
arrays:
  p:  {type: float, rows: H, cols: W, border: clamp}
  vx: {type: float, rows: H, cols: W + 1}
  vy: {type: float, rows: H + 1, cols: W}
params:
  dt: float
ops:
  push_x: vx -= dt * (p[i][j] - p[i][j - 1])
  push_y: vy -= dt * (p[i][j] - p[i - 1][j])
  squeeze: p -= dt * (vx[i][j + 1] - vx[i][j] + vy[i + 1][j] - vy[i][j])
