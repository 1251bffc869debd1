arrays:
  a:     {type: float, planes: P, rows: H, cols: W}
  b:     {type: float, planes: P, rows: H, cols: W}
  other: {type: float, planes: Q, rows: H, cols: W}
  edged:  {type: float, planes: P, rows: H, cols: W, border: {rows: clamp}}
  flat:  {type: float, rows: H, cols: W}
  items: {type: float, planes: P, rows: len, cols: W, layout: jagged}
  lists: {type: float, rows: H, cols: count, layout: jagged}
  good:  {type: float, rows: H, cols: kept, layout: jagged}
ops:
  disagree: b = a + other
  two_indices: b = other[i][j]
  into_one_plane: flat = a
  no_border: b = a[plane + 1][i][j]
  no_border_there: b = edged[i - 1][j - 1]
  four_indices: b = a[plane][i][j][0]
  mixed_rows: b = items
  jagged_rows: lists = plane_sum(a)
  own_neighbour: b = b[0][i][j]
  filter: {keep: a > 0, do: good = a}
