arrays:
  u:      &grid {type: float, planes: P, rows: H, cols: W, border: clamp}
  old:    {<<: *grid, temporary: true}
  speed:  *grid
  ring:   {<<: *grid, type: int, border: wrap}
  glass:  {<<: *grid, type: int16, border: {planes: 7, rows: mirror, cols: reflect}}
  cells:  {<<: *grid, type: uint8, border: {planes: wrap, rows: 3, cols: wrap}}
  vx:     {<<: *grid, cols: W + 1}
  vy:     {<<: *grid, rows: H + 1}
  slopes: {<<: *grid, type: float2, temporary: true}
  glide:  {<<: *grid, border: 3}
  peaks:  {type: int, planes: P, rows: 1, cols: 1}
  warp:   {<<: *grid, type: int16, border: 3}
  pulse:  {type: float, rows: 1, cols: N, border: 0}
params: {steps: int, rate: float}
ops:
  step: u += rate * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u)
  cool: repeat (t, steps) step(rate = 0.25 / (1 + t % 2))
  drift: repeat (steps) ring = (ring[i - 3][j + 1] + ring[i + 2][j - 2]) / 2
  blur: |
    repeat (steps)
        glass = sum(y, -1, 1, sum(x, -2, 2, glass[i + y][j + x])) / 15
  seep: |
    repeat (steps)
        glass = (glass[plane - 1][i][j] + glass[plane + 1][i][j] + glass[i - 1][j] + glass[i][j + 1]) / 4
  spread: repeat (steps) cells = cells[plane + 1][i - 1][j + 1] ^ cells[plane - 1][i + 1][j] + 1
  ripple: |
    repeat (t, steps) {
        let next = 2 * u - old + speed * (u[i - 1][j] + u[i][j + 1] - 2 * u) / 1024
        old = u
        u = next
        u[plane][H / 2][W / 3] += pulse[0][t]
        u[0][j] = 1
        u[i][W - 1] = u[i][W - 2]
    }
  sound: |
    repeat (steps) {
        vx -= rate * (u[i][j] - u[i][j - 1])
        vy -= rate * (u[i][j] - u[i - 1][j])
        u -= rate * (vx[i][j + 1] - vx[i][j] + vy[i + 1][j] - vy[i][j])
    }
  bend: |
    slopes = vec(u[i][j + 1] - u, u[i + 1][j] - u)
    speed = slopes[i][j - 1].x * slopes[i - 1][j + 1].y
  descend:
    along: i
    do: glide = speed + min(glide[i - 1][j - 1], glide[i - 1][j + 2]) - row_min(glide[i - 1][j])
  rise:
    along: -plane
    do: glide = speed + glide[plane + 1][i][j] - glide[plane + 2][i][j]
  sink:
    along: plane
    do: |
      glide = speed + glide[plane - 1][i + 1][j] - plane_max(glide[plane - 1][i][j])
      peaks = plane_argmax(glide[plane - 1][i][j])
  weave:
    along: -j
    do: |
      warp = (warp[i + 1][j + 1] + warp[i][j + 2]) % 100 + (glide[i - 1][j + 1] > 0)
      glide = warp[i][j + 1] + speed
