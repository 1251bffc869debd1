# The small words, and the forms of order that the random specs do not draw.
constants:
  luma: vec(1, 10, 100)
arrays:
  rgb:    {type: uchar3, rows: H, cols: W, border: "vec(10, 20, 30)"}
  edged:  {type: uchar3, rows: H, cols: W, border: {rows: luma, cols: 5}}
  out:    {type: int3, rows: H, cols: W}
  grey:   {type: float, rows: H, cols: W, border: clamp}
  y:      {type: float, rows: H, cols: W}
  x:      {type: float, rows: H, cols: W}
  result: {type: float, rows: H, cols: W}
  inner:  {type: float, rows: H - 2, cols: W - 2}
  hist:   {type: int, rows: 1, cols: 256}
  ids:    {type: uint8, rows: H, cols: W}
  volume: {type: float, planes: P, rows: H, cols: W, border: {planes: 0, rows: clamp, cols: wrap}}
  slow:   {type: half, rows: H, cols: W, border: {rows: 1, cols: clamp}}
  cost:   {type: float, rows: H, cols: W, border: {rows: 0, cols: inf}}
  best:   {type: int, rows: H, cols: 1}
  series: {type: float, rows: H, cols: W, border: 0}
  hits:   {type: float, rows: N, cols: len, layout: jagged}
  tokens: {type: float, planes: N, rows: len, cols: E, layout: jagged}
params: {seed: int, pick: int}
functions:
  floor(v): v + 1000 # which the built-in functions must not see
  cubic_near(v): 0
ops:
  channels: |
    var p = vec(0, 0, 0)
    for (k = 0; k < 3; k++) p[k] = rgb[2 - k] * luma[k] + (rgb + 1)[pick]
    out = p
    out[1] += 1
  borders: out = rgb[i - 1][j + 1] + 1000 * edged[i + 1][j - 1]
  linear: result = bilinear(grey, y, x)
  cubic: result = bicubic(grey, y, x)
  product: out = cross(rgb, edged)
  draw: result = random(seed); volume = random(seed); hits = random(seed); tokens = random(seed)
  draw_by_number: hits = random(seed, j)
  draw_for_later: var r = random(seed); repeat (2) r *= 2; result = r
  count_afresh: hist = 0; hist[0][ids] += 1; hist[0][0] = hist[0][1] + hist[0][2]
  look_up_later: let id = ids; ids = ids[i][W - 1 - j]; result = hist[0][id] + ids[i][W - 1 - j]
  crop: result = grey * 2; inner = result[i][j] + result[i + 2][j + 2]
  by_rows: repeat (t, H) result[t][j] = x[t][j] * t
  seams:
    along: i
    do: cost = x + min(cost[i - 1][j - 1], cost[i - 1][j], cost[i - 1][j + 1]); best = row_argmin(cost)
  creep: {along: i, do: "slow = slow[i - 1][j + 1] + 0.0001"}
  sink: {along: -plane, do: "volume += volume[plane + 1][i + 1][j - 1] + plane_max(volume[plane + 2][i][j])"}
  both_sides: {along: j, do: "series = series[i][j - 1] + series[i][j + 1]"}
