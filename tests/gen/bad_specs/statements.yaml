arrays:
  a:    &grid {type: float, rows: H, cols: W}
  b:    *grid
  n:    {type: int, rows: H, cols: W}
  s:    {type: float, rows: H, cols: 1}
  rgb:  {type: uchar3, rows: H, cols: W}
ops:
  real_into_integer: var t = 0; t += a; b = t
  let_again: let t = 0; t = 1; b = t
  counter: for (k = 0; k < 3; k++) { k = 2; b = k }
  step: for (k = 0; k < 9; k += n) b += k
  direction: for (k = 0; k < 9; k--) b += k
  scope: if (a > 0) { let t = 1 } b = t
  stray_break: b = a; break
  stray_return: b = a; return 1
  channels: if (rgb > 9) b = 1
  wider_condition: if (a > 0) s = 1
  wider_by_a_later_trip: |
    var u = 0.0; var v = 0.0
    for (k = 0; k < 2; k++) { u = v; v = a }
    s = u
  wider_by_a_break: |
    var t = 0
    while (t < 9) { if (a > t) break; t++ }
    s = t
  reduction_in_condition: var t = a; while (row_max(t) > 1) t /= 2; b = t
  reduction_in_bound: for (k = 0; k < row_max(n); k++) b += 1
  no_store: var t = 1; t++
  same_channel: rgb.rr = vec(1, 2)
  flattened: rgb = vec(rgb, rgb)
  sizes: b = bitcast(int64, a) + bitcast(bool, rgb.r) + random(1, a)
  guarded: if (j > 0) b = a[i][j - 1]
  past_the_end: for (k = 0; k <= W; k++) s += a[i][k]
