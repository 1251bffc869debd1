doc: Ops whose results are nothing but rounding noise.
arrays:
  a: {type: float, rows: H, cols: W}
  u: {type: uint8, rows: H, cols: W}
  c: {type: float, rows: H, cols: 1}
  d: {type: double, rows: 1, cols: W}
  t: {type: float, rows: 1, cols: 1}
ops:
  by_rows: c = row_sum(a - row_mean(a))
  by_columns: d = 1e9 * col_sum(u - col_mean(u))
  in_all: t = all_mean(a - all_mean(a))
