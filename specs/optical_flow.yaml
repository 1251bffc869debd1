doc: TV-L1 optical flow, from coarse to fine on a pyramid of three levels.
constants:
  attachment: 15  # to the pictures, whose values go from 0 to 1
  tightness: 0.3
  dual_step: 0.25 / tightness
arrays:
  first:    &picture {type: float, rows: H, cols: W, border: clamp}
  second:   *picture
  flow:     {<<: *picture, type: float2, doc: "How far each pixel moves, right and down."}
  first_2:  &half {type: float, rows: (H + 1) / 2, cols: (W + 1) / 2, border: clamp, temporary: true}
  second_2: *half
  flow_2:   {<<: *half, type: float2}
  first_4:  &quarter {type: float, rows: (H + 3) / 4, cols: (W + 3) / 4, border: clamp, temporary: true}
  second_4: *quarter
  flow_4:   {<<: *quarter, type: float2}
  slope:    &field {type: float2, rows: H, cols: W, border: 0, temporary: true}
  across:   *field
  down:     *field
  offset:   {<<: *field, type: float}
params: {warps: int, iterations: int}
ops:
  shrink: first_2 = bilinear(first, 2 * i + 0.5, 2 * j + 0.5)
  enlarge: flow = 2 * bilinear(flow_2, i / 2.0 - 0.25, j / 2.0 - 0.25)
  refine: |
    repeat (warps) {
        let y = i + flow.y; let x = j + flow.x
        slope = vec(bilinear(second, y, x + 0.5) - bilinear(second, y, x - 0.5),
                    bilinear(second, y + 0.5, x) - bilinear(second, y - 0.5, x))
        offset = bilinear(second, y, x) - first - dot(slope, flow)
        repeat (iterations) {
            let pull = -(offset + dot(slope, flow)) / max(dot(slope, slope), 1e-9)
            flow += slope * clamp(pull, -attachment * tightness, attachment * tightness)
            flow += tightness * (across - across[i][j - 1] + down - down[i - 1][j])
            let right = flow[i][j + 1] - flow; let below = flow[i + 1][j] - flow
            let damping = 1 + dual_step * sqrt(right * right + below * below)
            across = (across + dual_step * right) / damping
            down = (down + dual_step * below) / damping
        }
    }
  estimate: |
    shrink(); shrink(first = first_2, first_2 = first_4)
    shrink(first = second, first_2 = second_2); shrink(first = second_2, first_2 = second_4)
    refine(first = first_4, second = second_4, flow = flow_4)
    enlarge(flow = flow_2, flow_2 = flow_4)
    refine(first = first_2, second = second_2, flow = flow_2)
    enlarge()
    refine()
