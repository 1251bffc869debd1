doc: Sets up and draws the wind tunnel that specs/flow.yaml works on.
arrays:
  solid:    {type: bool, rows: H, cols: W}
  velocity: {type: float2, rows: H, cols: W, border: clamp}
  colour:   {type: uchar3, rows: H, cols: W}
  fastest:  {type: float, rows: 1, cols: 1}
ops:
  build:
    doc: A slanted plate, which sheds vortices.
    do: |
      let y = i - H / 2; let x = j - W / 6
      solid = abs(y) < H / 10 and abs(x - y / 3) < 2
  draw:
    doc: Red turns clockwise, and blue the other way.
    do: |
      let curl = velocity[i][j + 1].y - velocity[i][j - 1].y - velocity[i + 1][j].x + velocity[i - 1][j].x
      let turn = clamp(30 * curl, -1, 1)
      colour = sat(solid ? 0 : 255 * (1 - vec(max(-turn, 0), abs(turn), max(turn, 0))))
  measure: fastest = all_max(where(solid, 0, hypot(velocity.x, velocity.y)))
