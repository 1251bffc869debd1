# Ops whose way through memory, on the CPU, depends on the arrays' shapes.
types:
  T: [uint8, int16, float, double]
arrays:
  x:       {type: T, planes: P, rows: H, cols: W, border: 0}
  y:       {type: T, planes: P, rows: H, cols: W}
  flipped: {type: T, planes: P, rows: W, cols: H}
  of_row:  {type: T, planes: 1, rows: H, cols: 1}
  stack:   {type: float, planes: P, rows: H, cols: W, border: 0}
  running: {type: float, planes: P, rows: H, cols: W}
  sheet:   {type: float, rows: H, cols: W}
  sums:    {type: float, planes: P, rows: 1, cols: W}
  tops:    {type: float, planes: P, rows: 1, cols: W}
  places:  {type: int, planes: P, rows: 1, cols: W}
  table:   {type: float, rows: N, cols: W, border: 0}
  ids:     {type: int, rows: H, cols: 2, border: 0}
ops:
  flip: flipped = x[plane][j][i]
  mask_rows: y = min(x, of_row)
  sum_down: sums = col_sum(stack)
  fold_down: sums = col_mean(2 * stack); tops = col_max(stack)
  multiply_down: sums = col_prod(stack)
  find_down: places = col_argmax(stack)
  scan_down: running = col_cumsum(stack)
  sum_across: sheet = sum(k, 0, P - 1, stack[k][i][j])
  pick: sheet = table[ids[i][0]][j] - table[ids[i][1]][j + 1]
