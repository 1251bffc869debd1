doc: A step of a D2Q9 lattice Boltzmann flow, which streams from f, and relaxes into g.
math: fast
arrays:
  f0: &grid {type: float, rows: H, cols: W, border: wrap}
  f1: *grid
  f2: *grid
  f3: *grid
  f4: *grid
  f5: *grid
  f6: *grid
  f7: *grid
  f8: *grid
  g0: *grid
  g1: *grid
  g2: *grid
  g3: *grid
  g4: *grid
  g5: *grid
  g6: *grid
  g7: *grid
  g8: *grid
ops:
  run: |
    let in0 = f0[i][j]
    let in1 = f1[i][j - 1]
    let in2 = f2[i - 1][j]
    let in3 = f3[i][j + 1]
    let in4 = f4[i + 1][j]
    let in5 = f5[i - 1][j - 1]
    let in6 = f6[i - 1][j + 1]
    let in7 = f7[i + 1][j + 1]
    let in8 = f8[i + 1][j - 1]
    let mass = in0 + in1 + in2 + in3 + in4 + in5 + in6 + in7 + in8
    let down = (in2 - in4 + in5 + in6 - in7 - in8) / mass
    let right = (in1 - in3 + in5 - in6 - in7 + in8) / mass
    let rest = 1 - 1.5 * (down * down + right * right)
    let falling = down + right; let rising = right - down
    g0 = lerp(in0, 4.0 / 9 * mass * rest, 1.2)
    g1 = lerp(in1, 1.0 / 9 * mass * (rest + 3 * right + 4.5 * right * right), 1.2)
    g2 = lerp(in2, 1.0 / 9 * mass * (rest + 3 * down + 4.5 * down * down), 1.2)
    g3 = lerp(in3, 1.0 / 9 * mass * (rest - 3 * right + 4.5 * right * right), 1.2)
    g4 = lerp(in4, 1.0 / 9 * mass * (rest - 3 * down + 4.5 * down * down), 1.2)
    g5 = lerp(in5, 1.0 / 36 * mass * (rest + 3 * falling + 4.5 * falling * falling), 1.2)
    g6 = lerp(in6, 1.0 / 36 * mass * (rest - 3 * rising + 4.5 * rising * rising), 1.2)
    g7 = lerp(in7, 1.0 / 36 * mass * (rest - 3 * falling + 4.5 * falling * falling), 1.2)
    g8 = lerp(in8, 1.0 / 36 * mass * (rest + 3 * rising + 4.5 * rising * rising), 1.2)
