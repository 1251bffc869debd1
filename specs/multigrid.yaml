doc: >
  Solves Poisson's equation, with zeros around the grid, by V-cycles on four levels. H and W are one
  less than a multiple of 8.
arrays:
  u:      &fine {type: double, rows: H, cols: W, border: 0}
  f:      *fine
  cycles: {type: int, rows: 1, cols: 1, doc: How many it took.}
  u_2:    &half {<<: *fine, rows: H / 2, cols: W / 2, temporary: true}
  f_2:    *half
  u_4:    &quarter {<<: *half, rows: H / 4, cols: W / 4}
  f_4:    *quarter
  u_8:    &eighth {<<: *half, rows: H / 8, cols: W / 8}
  f_8:    *eighth
params: {sweeps: int, tolerance: double}
functions:
  around(y, x): u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]
  residual(y, x): f[y][x] + around(y, x) - 4 * u[y][x]
  tent(k): 1 - abs(k) / 2.0
ops:
  relax: |
    repeat (sweeps) {
        if ((i + j) % 2 == 0) u = (f + around(i, j)) / 4
        if ((i + j) % 2 == 1) u = (f + around(i, j)) / 4
    }
  descend: |
    relax(sweeps = 2)
    f_2 = sum(y, -1, 1, sum(x, -1, 1, tent(y) * tent(x) * residual(2 * i + 1 + y, 2 * j + 1 + x)))
    u_2 = 0
  ascend: |
    u += bilinear(u_2, (i - 1) / 2.0, (j - 1) / 2.0)
    relax(sweeps = 2)
  solve: |
    repeat (cycle, 100) {
        descend()
        descend(u = u_2, f = f_2, u_2 = u_4, f_2 = f_4)
        descend(u = u_4, f = f_4, u_2 = u_8, f_2 = f_8)
        relax(u = u_8, f = f_8, sweeps = H * W / 128)
        ascend(u = u_4, f = f_4, u_2 = u_8)
        ascend(u = u_2, f = f_2, u_2 = u_4)
        ascend()
        cycles = cycle + 1
        if (all_max(abs(residual(i, j))) < tolerance) break
    }
