doc: Corners of the language that the random specs do not reach. test_forms.py says what each gives.
constants:
  N: 2
  turn: 2 * pi / N
  root: sqrt(N)
  tint: vec(1, 2, 3)
  pairs: ["vec(1, 10)", "vec(2, 20)", "vec(3, 30)"]
arrays:
  x:      &reals {type: float, rows: H, cols: W}
  y:      *reals
  n:      &numbers {type: int64, rows: H, cols: W}
  m:      *numbers
  inner:  {type: float, rows: H - N, cols: W - N}
  total:  {type: float, rows: H, cols: 1}
  tally:  {type: int, rows: H, cols: 3, border: 7}
  rgb:    {type: uchar3, rows: H, cols: W}
  rgba:   {type: uchar4, rows: H, cols: W}
  lut:    {type: uint8, rows: 1, cols: 256}
  small:  {type: float8_e4m3, rows: H, cols: W}
  wide:   {type: float8_e5m2, rows: H, cols: W}
params:
  mix: "float[3][3]"
  shift: int3
  gain: float
  first: int64
  last: int64
functions:
  share(v): |
    let twice = 2 * v
    var doubled = twice
    for (k = 0; k < 2; k++) doubled += twice
    return doubled / row_sum(doubled)
  share_if_large(v): |
    if (v < 2) return -1
    return share(v)
  halvings(v): |
    # It never ends for 0.
    var left = v
    var count = 0
    while (left != 1) { left /= 2; count++ }
    return count
  first_above(a, level): |
    for (k = 0; k < a.cols; k++)
        if (a[i][k] > level) return k
    return -1
  scaled(x, gain): x * gain + n
  sqrt(v): v + 100
  nested(k): sum(n, 0, k, sum(W, 0, 1, n + W))
ops:
  reductions_in_calls: |
    y = (j > 0 ? share(x) : 0) + sum(k, 1, 2, k * share(x)) + share_if_large(x)
  var_between_reductions: |
    var v = x
    if (row_max(x) > 3) v -= 1
    v = v / row_max(v)
    while (v < 1 && v > 0) v *= 2
    total = row_sum(v)
  arms_not_taken: |
    m = n > 0 ? halvings(n) : -1
    m += 10 * (n <= 0 || halvings(n) > 1)
    if (n > 0) m += 100 * halvings(n)
  search: total = first_above(x, 3)
  hiding: y = scaled(2, x) + sqrt(x) + nested(j % 3) + turn + root
  unbordered: inner = x[i + N][j + N] - sum(k, 0, N, x[i + k][j]) + x[H - 1 - i][j]
  columns:
    along: i
    do: |
      tally[i][0] = tally[i - 1][0] + 1
      if (total > 0) tally[i][2] += tally[i][0]
  channels: |
    rgba = vec(lut[0][rgb], 255)
    rgba.bg = rgba.gb + pairs[j]
    rgb = sat(vec(mix[0][0], mix[1][2], mix[j][j]) * tint + shift.zyx)
  counting: |
    var trips = 0
    for (k = first; k < last; k += 3) trips++
    for (k = last; k >= first; k--) trips += 100
    n = trips
  limits: |
    y = max(k, 1, 0, float8_e4m3(x)) + pairs[uint64(first)].x + float(N / 4)
    for (k = max(j - 1, 0); k < min(j + 2, W); k++) y += x[i][k]
  draws: y = random(first, last + i * W + j)
  narrowing: small = x; wide = x; y = small + bitcast(uint8, wide)
