doc: Ops on every kind of view.
arrays:
  a:     &bytes {type: uint8, rows: H, cols: W}
  b:     *bytes
  c:     *bytes
  f:     &floats {type: float, rows: H, cols: W}
  g:     *floats
  h:     *floats
  p:     &triples {type: float3, rows: H, cols: W}
  q:     *triples
  x:     &rows {type: float, rows: N, cols: len, layout: jagged}
  y:     *rows
  s:     {type: float, rows: N, cols: 1}
  down:  {type: float, rows: H, cols: 1}
  along: {type: float, rows: 1, cols: W}
  halves: {type: half, rows: H, cols: W}
  total: {type: float, rows: 1, cols: 1}
ops:
  increment: c = a + 1
  number_rows: c = i % 251
  bump: a += 1
  both: c = a & b
  add: h = f + g
  count_up: | # which gives a thread single elements
    var n = f
    for (k = 0; k < 100; k++) { if (n >= 1) break; n += 1 }
    h = n
  move: q = p + vec(1, 2, 3)
  locate: y = x + 100 * i + j
  sum_rows: s = row_sum(x)
  multiply_out: down = row_prod(f); along = col_prod(f); total = all_prod(f)
  shares: h = g / row_sum(f); halves = exp(g) / row_sum(f)
  sum_all: total = all_sum(f)
  sum_each_way: down = row_sum(f); along = col_sum(f)
  extremes: down = row_max(f); along = col_argmin(f)
