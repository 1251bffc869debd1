doc: The benchmark's workloads on rows that change, with scans, filters and indexed stores.
arrays:
  x:      &jagged {type: float32, rows: N, cols: len, layout: jagged}
  y:      *jagged
  s:      {type: float32, rows: N, cols: 1}
  good:   {type: float32, rows: N, cols: kept, layout: jagged}
  a:      &f32 {type: float32, rows: H, cols: W}
  b:      *f32
  bytes:  {type: uint8, rows: H, cols: W}
  index:  {type: int32, rows: H, cols: W}
  levels: {type: int32, rows: 1, cols: 256}
  counts: {type: int32, rows: 1, cols: bins}
  totals: {type: float32, rows: 1, cols: bins}
ops:
  sums: s = row_sum(x)
  running: y = row_cumsum(x)
  along: b = row_cumsum(a)
  down: b = col_cumsum(a)
  select:
    keep: x < 0.75
    do: good = x
  count_bytes: levels[0][bytes] += 1
  count_reals: counts[0][int32(floor((a + 4) * 12.5))] += 1
  weigh_reals: totals[0][int32(floor((a + 4) * 12.5))] += b
  scatter: totals[0][index] += a
