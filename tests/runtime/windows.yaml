doc: Windows that are too wide for registers.
arrays:
  a:       {type: uint8, rows: H, cols: W, border: clamp}
  rgb:     {type: uchar3, rows: H, cols: W, border: 9}
  f:       {type: float, rows: H, cols: W, border: wrap}
  weights: {type: float, rows: 7, cols: 9, border: 0}
  taps:    {type: int, rows: K, cols: K, border: 1}
  sums:    {type: int, rows: H, cols: W}
  c:       {type: uint8, rows: H, cols: W}
  colours: {type: int3, rows: H, cols: W}
  g:       {type: float, rows: H, cols: W}
params:
  down: int
  across: int
ops:
  box: sums = sum(u, -down, down, sum(v, -across, across, a[i + u][j + v]))
  dilate: c = max(u, -2, 2, max(v, -2, 2, a[i + u][j + v]))
  box_of_colours: colours = sum(u, -3, 3, sum(v, -3, 3, rgb[i + u][j + v]))
  convolve: g = sum(u, -3, 3, sum(v, -4, 4, weights[u + 3][v + 4] * f[i + u][j + v]))
  moments: colours = sum(u, -4, 4, sum(v, -4, 4, a[i + u][j + v] * vec(u, 1, v)))
  erode: sums = min(v, -across, across, min(u, -down, down, a[i + u][j + v]))
  with_slope: g = sum(v, -7, 7, a[i][j + v] * (f[i][j + 1] - f[i][j - 1]))
  filter_colours: |
    colours = sum(u, -1, 1, sum(v, -across, across, taps[u + 1][v] * rgb[i + u][j + v]))
  swap_colours: colours = sum(v, -across, across, rgb[i][j + v].zyx)
  tint_colours: colours = sum(v, -across, across, rgb[i][j + v] * vec(1, 2, v))
  mix_colours: |
    var total = vec(0, 0, 0)
    for (v = -across; v <= across; v++)
        total = total.yzx + rgb[i][j + v]
    colours = total
  filter_small: sums = sum(u, -1, 1, sum(v, -2, 2, taps[u][v] * a[i + u][j + v]))
  rolling_sum: sums = sum(k, -2, across, a[i + 1][j - k])
  rolling_max: g = max(k, 0, across, f[i][j + k])
  falling_min: g = min(k, 1, down, f[i - k][j] - f[i - k][j + 1])
  falling_sum: {math: fast, do: "g = sum(k, -9, 20, f[i + k][j])"}
