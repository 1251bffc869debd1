doc: Numbers on which the obvious implementation goes wrong.
arrays:
  x:       {type: float, rows: N, cols: len, layout: jagged}
  hit:     &verdicts {type: bool, rows: N, cols: 1}
  negative: *verdicts
  looped:  *verdicts
  stamps:  &longs {type: int64, rows: H, cols: W}
  rounded: {type: int64, channels: 4, rows: H, cols: W}
  seconds: *longs
  counts:  {type: uint64, rows: H, cols: W}
  byte:    {type: uint8, rows: H, cols: W}
  halved:  {type: float, rows: H, cols: W}
  means:   {type: double2, rows: H, cols: 1}
  columns: {type: double, rows: 1, cols: W}
  whole:   {type: double, rows: 1, cols: 1}
  mask:    {type: bool, rows: H, cols: W, border: false}
  pairs:   {type: bool, channels: 2, rows: H, cols: W}
  inverse: {type: bool, rows: H, cols: W}
  tally:   {type: int4, rows: H, cols: 1}
ops:
  harmonic: |
    let n = stamps
    halved = n < 100 ? sum(k, 1, n, 1.0 / k) : where(n > 100, log(n), sum(k, 0, n, 1.0 * k))
    inverse = n < 100 && sum(k, 1, n, k % 7) > 5 || n > 100 || max(k, 1, n, k % 5) > 9
  outliers: |
    hit = row_max(max(x > 100, x < -100))
    negative = not row_min(clamp(x > 0, false, true))
    looped = max(u, 1, len, max(v, 0, 1, u + v > 0))
  complement: tally = ~max(row_max(mask), false)
  round_off: |
    rounded = vec(int64(floor(stamps)), int64(ceil(stamps)), int64(round(stamps)), int64(trunc(stamps)))
    let whole_seconds = rint(stamps / 1000)
    seconds = whole_seconds * 1000 - 1
    counts = nearbyint(counts)
    byte = floor(stamps)
    halved = floor(stamps % 10) / 2
  average: |
    means = vec(row_mean(stamps), row_mean(counts))
    columns = col_mean(stamps)
    whole = all_mean(-stamps)
  count_truths: |
    inverse = not mask
    tally = vec(row_sum(mask), row_sum(mask[i][j + 1] == true), row_sum(mask[i][j * j] + 0 * mask), row_sum(pairs.x & pairs.y))
