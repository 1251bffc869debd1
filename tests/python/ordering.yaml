constants: {R: 1}
arrays:
  x:       {type: float,   rows: H, cols: W, border: clamp}
  y:       {type: float,   rows: H, cols: W}
  w:       {type: int16,   rows: H, cols: W}
  moved:   {type: int16,   rows: H, cols: W}
  place:   {type: int64,   rows: H, cols: W}
  rank:    {type: int,     rows: H, cols: W}
  best:    {type: float,   rows: H, cols: K}
  where:   {type: int,     rows: H, cols: K}
  down:    {type: float,   rows: K, cols: W}
  each:    {type: float,   rows: H, cols: 1}
  level:   {type: float,   rows: H, cols: 1}
  across:  {type: double,  rows: 1, cols: W}
  few:     {type: int64,   rows: 1, cols: K}
  edges:   {type: float,   rows: 1, cols: E}
  stack:   {type: half,    planes: B, rows: H, cols: W}
  sorted:  {type: half,    planes: B, rows: H, cols: W}
  leading: {type: half,    planes: B, rows: 1, cols: K}
  middle:  {type: float,   planes: B, rows: 1, cols: 1}
  whole:   {type: double,  rows: 1, cols: 1}
  pt:      {type: double,  rows: H, cols: len, layout: jagged}
  jets:    {type: double,  rows: H, cols: len, layout: jagged}
  tag:     {type: int,     rows: H, cols: len, layout: jagged}
  hard:    {type: double,  rows: H, cols: kept, layout: jagged}
  frames:  {type: uint8,   planes: B, rows: times, cols: W, layout: jagged}
  ordered: {type: uint8,   planes: B, rows: times, cols: W, layout: jagged}
  typical: {type: double,  planes: B, rows: 1, cols: W}
  flat:    {type: int,     rows: 1, cols: count, layout: jagged}
  found:   {type: int,     rows: B, cols: in_plane, layout: jagged}
  rgb:     {type: uchar3,  rows: H, cols: W, border: mirror}
  clean:   {type: uchar3,  rows: H, cols: W}
  colour:  {type: double3, rows: H, cols: 1}
params: {q: float, flag: bool, limit: int}
functions:
  spread(v): let s = row_top(v * 2, 2); return row_max(s) - row_min(s)
ops:
  sort_rows: y = row_sort(x); place = row_argsort(x); rank = row_rank(x)
  sort_columns: y = col_sort(x); place = col_argsort(-x); rank = col_rank(w)
  sort_in_place: x = row_sort(x)
  carry_along: let order = row_argsort(x); moved = w[i][order]; x = x[i][order]; y = x[i][order]
  after_a_store: y = x * x; x = row_sort(y) + 1
  top: best = row_top(x, K); where = row_argtop(x, K)
  top_softmax: let p = exp(row_top(x, K) - row_max(x)); best = p / row_sum(p)
  other_tops: down = col_top(x, K); few = all_argtop(w, few.cols)
  medians: each = row_median(x); across = col_median(w); colour = row_median(rgb)
  quantiles: each = row_quantile(x, level); across = col_quantile(w, q)
  in_a_choice: 'each = flag ? spread(x + 1) : -1'
  until_small: |
    repeat (100) {
        if (all_median(abs(x)) < 0.01) break
        x = x / 2
    }
  planes: |
    sorted = col_sort(stack)
    leading = plane_top(stack, K)
    middle = plane_median(stack)
    whole = all_quantile(stack, 0.25)
  jagged: |
    jets = row_sort(pt)
    tag = tag[i][row_argsort(-pt)]
    best = row_top(pt, K); where = row_argtop(pt, K)
    each = row_median(pt)
    whole = all_median(pt)
  leading_two: {keep: row_rank(-pt) < 2, do: hard = pt}
  list_rectangle: {keep: x > 0, do: flat = i * W + j}
  list_jagged: {keep: pt > 0.3, most: limit, do: flat = 100 * i + j}
  list_planes: {keep: stack > 0, most: 500, do: flat = (plane * H + i) * W + j}
  list_each_plane: {keep: stack > 0, do: found = i * W + j}
  first_of_each_plane: {keep: stack > plane_mean(stack), most: limit, do: found = i * W + j}
  first_of_each_row: {keep: pt > 0.3, most: 2, do: hard = pt}
  jagged_rows_of_planes: ordered = row_sort(frames); middle = plane_median(frames)
  jagged_columns: ordered = col_sort(frames); typical = col_median(frames)
  find: rank = search(edges, x)
  find_in_rows: place = search(pt, x); rank = search(y, x)
  windows: |
    y = mean(u, -R, R, v, -R, R, x[i + u][j + v])
    place = sum(u, 0, 3, v, 0, u, u * v) + max(u, 0, 2, v, 0, 2, u - 2 * v)
    each = mean(u, 0, 3, v, 1, u, v)
  winners: |
    rank = argmin(k, -2, 2, x[i][j + k])
    place = argmax(k, 1, j % 4, x[i][j + k])
  median_3: clean = median(u, -1, 1, v, -1, 1, rgb[i + u][j + v])
  median_5: y = median(u, -2, 2, v, -2, 2, x[i + u][j + v])
  median_9: |
    clean = median(u, -4, 4, v, -4, 4, rgb[i + u][j + v])
    y = median(u, -4, 4, v, -4, 4, x[i + u][j + v])
  third_least: |
    var least[3] = inf
    for (c = 0; c < W; c++) {
        var next = x[i][c]
        for (k = 0; k < 3; k++) {
            let held = least[k]
            least[k] = min(held, next)
            next = max(held, next)
        }
    }
    each = least[2]
  vote: |
    var votes[5] = 0
    for (k = 0; k < 4; k++) votes[w + k] += 0.5 * k
    votes[0] += 100
    y = votes[j - 1]
