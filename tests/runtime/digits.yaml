doc: Arithmetic whose result needs more than the types of its operands.
arrays:
  u:      {type: uint16, rows: H, cols: W}
  v:      &words {type: uint32, rows: H, cols: W}
  w:      *words
  n:      &ints {type: int, rows: H, cols: W, border: 0}
  n2:     *ints
  k:      {type: int64, rows: H, cols: W}
  q:      {type: uint64, rows: H, cols: W}
  x:      &floats {type: float, rows: H, cols: W}
  y:      *floats
  d:      {type: double, rows: H, cols: W}
  wide:   {type: int64, channels: 4, rows: H, cols: W}
  reals:  {type: double4, rows: H, cols: W}
  lines:  {type: int64, channels: 2, rows: H, cols: 1}
  mean:   {type: double, rows: H, cols: 1}
  total:  {type: float, rows: 1, cols: C}
  table:  {type: float, rows: R, cols: W}
  coarse: {type: bfloat16, rows: 1, cols: C}
  bins:   {type: int, rows: 1, cols: C}
  held:   {type: int, rows: 1, cols: C, border: clamp}
  ring:   {type: int, rows: 1, cols: C, border: wrap}
  smooth: {type: bfloat16, rows: H, cols: W, border: 0}
  half:   {type: float16, rows: H, cols: W}
  e5m2:   {type: float8_e5m2, rows: H, cols: W}
  rgb:    {type: uchar3, rows: H, cols: W, border: clamp}
  lists:  {type: int, rows: H, cols: len, layout: jagged}
params: {by: int64}
ops:
  divide_square: n = sat(k * k / by)
  divide: |
    wide.x = k / by; wide.y = k % by; wide.z = int64(q / uint64(by)); wide.w = int(k) % int(by)
  saturate: u = sat(u * u); w = sat(w - v); k = sat(k + k)
  saturate_far: |
    let cube = k * k * k
    n = sat(cube - cube + 7)
    q = sat(q * 3 - 1)
  square_rows: lines = vec(row_sum(u * u), row_max(u * u)); mean = row_mean(u * u)
  widen: wide = vec(n * n, (n + n) / 2, sum(t, 0, 1, n[i][t]), abs(-n - n))
  keep_wraps: |
    var h = uint32(0)
    h = h + v * 31
    wide = vec(int64((v * 2654435761u) >> 16), int(n * 31) >> 4, int64(n << 4), int64(h))
  highest: lines = row_max(lists + 1)
  grow: |
    var sum = 0
    var most = 0
    var count = k > 0
    var real = 0.5f
    var pixel = 0
    for (t = 0; t < 2; t++) { sum += k; most = max(most, k); count += k > 0; real += d }
    pixel = vec(1, 2, 3, 4)
    wide = vec(sum, most, count, pixel.w)
    d = real
  scale: wide = vec(int64(pow(n, 2)), k, k, k); k = k * 0.5; n2 = n2 * 0.5
  square: k = pow(k, 2)
  compare: n = k > 16777216.5; n2 = k == x
  add_up: total[0][0] += x; total[0][1 + (x > 1)] += 1; coarse[0][0] += x
  add_often: for (t = 0; t < 200000; t++) total[0][t % 2] += x
  add_rows: for (t = 0; t < 4000; t++) table[t % 2][j] += x
  filter: {along: j, do: "smooth = 0.01 * x + 0.99 * smooth[i][j - 1]"}
  look_up: n = held[0][q]; n2 = ring[0][q]
  count: |
    let bin = int(floor(x))
    bins[0][bin] += 1
    bins[0][2 + bin * 2] += 10
  narrow: e5m2 = x
  draw: half = random(7, i * W + j); smooth = random(8, i * W + j)
  sines: y = max(abs(sin(x)), abs(cos(x - 1.5707964)), abs(tanh(8 * x)))
  green: n = rgb[i][j][1]; n2 = rgb[i][j + 1][n2]
