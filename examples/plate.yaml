doc: Sets up and draws the plate that specs/heat.yaml works on.
arrays:
  u:      {type: float, rows: H, cols: W}
  colour: {type: uchar3, rows: H, cols: W}
  heat:   {type: double, rows: 1, cols: 1}
ops:
  ignite:
    doc: A hot ring and a warm bar.
    do: |
      let distance = hypot(i - H / 2, j - W / 3)
      let in_bar = abs(j - 3 * W / 4) < W / 16 and abs(i - H / 2) < H / 3
      u = abs(distance - H / 4) < H / 16 ? 1.0 : in_bar ? 0.625 : 0.0
  draw:
    doc: From black through red and yellow to white.
    do: colour = sat(255 * (3 * u - vec(0, 1, 2)))
  measure: heat = all_sum(double(u))
