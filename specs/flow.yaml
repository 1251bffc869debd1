doc: >
  A D2Q9 lattice Boltzmann flow. Plane k holds how much fluid moves in direction k, by
  (right[k], down[k]) cells a step. Fluid that meets a solid cell bounces back.
constants:
  right:    [0, 1, 0, -1, 0, 1, -1, -1, 1]
  down:     [0, 0, 1, 0, -1, 1, 1, -1, -1]
  opposite: [0, 3, 4, 1, 2, 7, 8, 5, 6]
  weight:   [4 / 9.0, 1 / 9.0, 1 / 9.0, 1 / 9.0, 1 / 9.0, 1 / 36.0, 1 / 36.0, 1 / 36.0, 1 / 36.0]
arrays:
  f:        {type: float, planes: 9, rows: H, cols: W, border: {planes: clamp, rows: wrap, cols: clamp}}
  next:     {type: float, planes: 9, rows: H, cols: W}
  solid:    {type: bool, rows: H, cols: W}
  velocity: {type: float2, rows: H, cols: W, border: clamp}
params:
  wind: {type: float, doc: The speed at which fluid comes in from the left.}
  relaxation: {type: float, doc: From 0 to 2. More makes a thinner fluid.}
  pairs: {type: int, doc: Of steps.}
functions:
  direction(k): vec(right[k], down[k])
  arriving(k): f[k][i - down[k]][j - right[k]]
  equilibrium(k, density, u): |
    let along = dot(direction(k), u)
    return weight[k] * density * (1 + 3 * along + 4.5 * along * along - 1.5 * dot(u, u))
ops:
  start: next = equilibrium(plane, 1, vec(wind, 0))
  step: |
    let density = sum(k, 0, 8, arriving(k))
    let u = sum(k, 0, 8, arriving(k) * direction(k)) / density
    for (k = 0; k < 9; k++) {
      let collided = lerp(arriving(k), equilibrium(k, density, u), relaxation)
      next[k][i][j] = solid ? arriving(opposite[k]) : j == 0 ? equilibrium(k, 1, vec(wind, 0)) : collided
    }
  measure: velocity = sum(k, 0, 8, f[k][i][j] * direction(k)) / sum(k, 0, 8, f[k][i][j])
  blow: |
    start(next = f)
    repeat (pairs) { step(); step(f = next, next = f) }
    measure()
