arrays:
  u:       {type: float, rows: H, cols: W, border: clamp}
  ring:    {type: float, rows: H, cols: W, border: wrap}
  speed:   {type: float, rows: H, cols: W}
  e:       {type: float, rows: H, cols: W, border: 0}
  h:       {type: float, rows: H, cols: W, border: 0}
  halves:  {type: half, planes: P, rows: H, cols: W, border: wrap}
  total:   {type: float, rows: 1, cols: 1}
params:
  steps: int
  rate: float
ops:
  step: u += rate * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
  cool: repeat (t, steps) step(rate = 0.25 / (1 + t % 2))
  drift: repeat (steps) ring = 0.5 * (ring[i - 3][j + 1] + ring[i + 2][j - 2])
  waves: |
    repeat (t, steps) {
        h += 0.5 * (e[i + 1][j] - e)
        e += speed * (h - h[i - 1][j])
        if (i == H / 2 && j == 7) e += t
    }
  red_black: |
    repeat (steps) {
        if ((i + j) % 2 == 0) u = 0.5 * (u[i - 1][j] + u[i][j + 1])
        if ((i + j) % 2 == 1) u = 0.5 * (u[i + 1][j] + u[i][j - 1])
    }
  flip: |
    repeat (steps) {
        step(rate = 0.25)
        e = u[H - 1 - i][j]
        u = 0.5 * (u + e)
        total = all_max(u)
    }
  mix: repeat (steps) halves = 0.5 * (halves[plane + 1][i + 1][j] + halves[plane][i - 1][j + 1])
