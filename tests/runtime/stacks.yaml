arrays:
  a:      &stack {type: int, planes: P, rows: H, cols: W, border: {planes: wrap, rows: clamp, cols: 0}}
  b:      *stack
  flat:   {type: int, rows: H, cols: W}
  three:  {type: int, planes: 3, rows: H, cols: W}
  each:   {type: int, planes: P, rows: 1, cols: 1}
  bytes:  {type: uint8, planes: P, rows: H, cols: W}
  of_row: {type: int16, planes: P, rows: H, cols: 1}
  of_col: {type: uint8, planes: P, rows: 1, cols: W}
  halves: {type: half, planes: P, rows: H, cols: W}
  items:  &items {type: int, planes: B, rows: len, cols: E, layout: jagged}
  placed: *items
  pooled: {type: int, planes: B, rows: 1, cols: E}
ops:
  add: b = a + flat
  spread: halves = bytes + of_row - of_col + i % 7 - 2 * j
  deal: for (k = 1; k < 3; k++) three[k][i][j] = k * flat
  shift: b = a[plane + 1][i - 1][j + 1]
  sum_planes: each = plane_sum(a)
  across: flat = sum(k, 0, P - 1, bytes[k][i][j] * (k + 1))
  sum_turned: each = plane_sum(a * a[j][i])
  number: bytes = (plane + i) % 251
  place: placed = items + 100 * plane + 10 * i + j
  peak: pooled = plane_max(items)
  pool: pooled = col_sum(items)
  add_up: pooled += col_argmax(items) + int(col_mean(items * 0 + items.rows))
