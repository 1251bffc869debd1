doc: An op of every kind over planes, for test_planes.py.
constants:
  taps: [1, 2, 3, 4, 5, 4, 3, 2, 1]
arrays:
  a:       &stack {type: int, planes: P, rows: H, cols: W}
  b:       *stack
  edged:   {type: int, planes: P, rows: H, cols: W, border: {planes: wrap, rows: clamp, cols: 7}}
  numbers: {type: int, planes: P, rows: H, cols: W, border: {planes: 1, rows: 2, cols: 3}}
  turning: {type: int, planes: P, rows: H, cols: W, border: {planes: mirror, rows: 5, cols: wrap}}
  others:  {type: int, planes: Q, rows: H, cols: W, border: clamp}
  line:    {type: int, planes: P, rows: H, cols: W, border: {rows: 4, cols: 9}}
  turned:  {type: int, planes: P, rows: W, cols: H}
  flat:    {type: int, rows: H, cols: W}
  frames:  {type: uchar3, planes: P, rows: H, cols: W}
  picture: {type: int3, rows: H, cols: W}
  by_row:  {type: int, planes: P, rows: H, cols: 1}
  by_col:  {type: int, planes: P, rows: 1, cols: W}
  each:    {type: int, planes: P, rows: 1, cols: 1}
  total:   {type: int64, rows: 1, cols: 1}
  mean:    {type: double, rows: 1, cols: 1}
  counts:  {type: int, planes: P, rows: 1, cols: 8}
  shared:  {type: int, rows: 1, cols: 8}

  x:       &items {type: int, planes: B, rows: len, cols: E, layout: jagged}
  y:       *items
  near:    {type: int, planes: B, rows: len, cols: E, layout: jagged, border: {planes: clamp, rows: 6, cols: 8}}
  walk:    {type: int, planes: B, rows: len, cols: E, layout: jagged, border: 0}
  weights: {type: int, rows: B, cols: len, layout: jagged}
  by_item: {type: int, planes: B, rows: len, cols: 1, layout: jagged}
  pooled:  {type: int, planes: B, rows: 1, cols: E}
  average: {type: double, planes: B, rows: 1, cols: E}
  single:  {type: int, planes: B, rows: 1, cols: 1}
params:
  shift: int
  order: int[3]
functions:
  busy(y, x): edged[y][x] * edged[y - 1][x] % 7 + edged[y][x + 1] / 3 + plane * edged[plane + 1][y][x] % 5
ops:
  add: b = a + a * flat
  broadcast: b = a * each + by_row - by_col + 100 * plane + 10 * i + j + a.planes
  stencil: b = edged[plane - 1][i][j] + 2 * edged[plane + 1][i][j] + 3 * edged[i - 1][j + 1] + edged
  outermost: b = numbers[plane + 1][i - 1][j + 1]
  cube: b = sum(z, -1, 1, sum(u, -1, 1, sum(v, -1, 1, turning[plane + z][i + u][j + v])))
  window: b = sum(u, -4, 4, sum(v, -4, 4, taps[u + 4] * turning[i + u][j + v]))
  pipeline: b = sum(u, -3, 3, sum(v, -3, 3, busy(i + u, j + v)))
  choose: b = others[plane + shift][i][j] + order[plane]
  gather: b = numbers[a % 5 - 1][i][j]
  through: flat = sum(k, 0, P - 1, int64(a[k][i][j])) + plane
  deepest: |
    var best = 0
    var where = -1
    for (k = 0; k < P; k++) {
      let here = a[k][i][j]
      if (here > best) { best = here; where = k }
    }
    flat = 100 * where + best
  in_time: b = sum(t, -shift, shift, others[plane + t][i][j] * 100 + numbers[plane - t][i][j] + edged[plane + t][i][j] * t)
  stack_up: |
    let greenest = max(k, 0, P - 1, frames[k][i][j].g)
    picture = sum(k, 0, P - 1, each[k][0][0] * frames[k][i][j].bgr) + greenest
  transpose: turned = a[j][i]
  rows: by_row = row_sum(a); b = a - row_max(a)
  cols: by_col = col_sum(a); b = a - col_min(a)
  planes: each = plane_argmax(a) + plane_sum(a * flat); b = a - plane_max(a)
  turned_planes: each = plane_sum(a * turned[j][i])
  everything: total = all_argmax(a + plane); mean = all_mean(a)
  joined_total: total = all_argmin(a) + all_sum(row_max(a))
  scans: b = col_cumsum(row_cumsum(a))
  right: {along: j, do: "line = (a + 3 * line[i][j - 1]) % 11"}
  up: {along: -i, do: "line = (a + 3 * line[i + 1][j]) % 11"}
  count: counts[0][a] += 1; shared[0][a] += plane
  spread: counts[a % 4 - 1][0][j] max= a
  unpack: for (k = 0; k < 3; k++) b[k][i][j] = flat + k

  twice: y = 2 * x
  place: y = x + pooled + by_item + 100 * plane + 10 * i + j + len + weights[plane][i]
  neighbours: y = near[i - 1][j + 1] + 2 * near[plane + 1][i][j + 1]
  pool: pooled = col_sum(x) + col_argmax(x); average = col_mean(x)
  items: by_item = row_sum(x) + i; y = x - row_max(x)
  sequences: single = plane_sum(x) + len; y = x - col_max(x)
  all_items: total = all_argmax(x + i); mean = all_mean(x)
  running: y = col_cumsum(x) + row_cumsum(x)
  down: {along: i, do: "walk = (x + 3 * walk[i - 1][j]) % 11"}
  across: {along: -j, do: "walk = (x + 3 * walk[i][j + 1] + i) % 11"}
  count_items: shared[0][x] += 1; pooled[0][j] += x
  first_column: weights = near[i][j][0] * len
