arrays:
  u:     {type: float, rows: H, cols: W, border: clamp}
  out:   {type: float, rows: H, cols: W, border: 0}
  ids:   {type: int, rows: H, cols: 1}
  pairs: {type: uchar2, rows: H, cols: W}
ops:
  stencil: let up = i - 1; out = 0.5 * (u[up][j] + u[1 + i][j] - 2 * u)
  slices: out = u[ids][W - 1 - j] + u[(i + 1) / 2][j % 64] * (j % 2)
  gather: out = u[j][i] + u[pairs.x][pairs.y]
  channel: pairs.y = pairs.x
  column: out[i][3] = ids; out[i][4] = out[i][3] + out[i][4]
