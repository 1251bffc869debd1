doc: Canny's edges, as OpenCV finds them with a 3 x 3 Sobel filter and the sum of its two slopes.
arrays:
  grey:     {type: uint8, rows: H, cols: W, border: clamp}
  edges:    {type: bool, rows: H, cols: W, border: false}
  strength: {type: int16, rows: H, cols: W, border: 0, temporary: true}
  ridge:    {type: bool, rows: H, cols: W, temporary: true}
params:
  low:  {type: int, doc: No edge is this weak.}
  high: {type: int, doc: Each edge has a point that is stronger than this.}
functions:
  smooth(before, own, after): before + 2 * own + after
  rise_across(u): grey[i + u][j + 1] - grey[i + u][j - 1]
  rise_down(v): grey[i + 1][j + v] - grey[i - 1][j + v]
  slope_across(): smooth(rise_across(-1), rise_across(0), rise_across(1))
  slope_down(): smooth(rise_down(-1), rise_down(0), rise_down(1))
  touches(mask): max(u, -1, 1, max(v, -1, 1, mask[i + u][j + v]))
  is_peak(across, down): |
    let flat = abs(across) * 13573  # tan(22.5 degrees) is 13573 / 2^15
    let steep = flat + (abs(across) << 16)
    if (abs(down) << 15 < flat) return strength > strength[i][j - 1] and strength >= strength[i][j + 1]
    if (abs(down) << 15 > steep) return strength > strength[i - 1][j] and strength >= strength[i + 1][j]
    if ((across < 0) == (down < 0)) return strength > max(strength[i - 1][j - 1], strength[i + 1][j + 1])
    return strength > max(strength[i - 1][j + 1], strength[i + 1][j - 1])
ops:
  find_edges: |
    strength = abs(slope_across()) + abs(slope_down())
    ridge = strength > low and is_peak(slope_across(), slope_down())
    edges = ridge and strength > high
    repeat (H * W) {
        repeat (8) edges = ridge and touches(edges)
        if (not all_any(ridge and touches(edges) and not edges)) break
    }
