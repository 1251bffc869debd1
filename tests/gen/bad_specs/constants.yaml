constants:
  early: late + 1
  late: 2
  moving: i + 1
  ragged: [[1, 2], [3]]
  nothing: []
  taps: [1, 2, 1]
  both: [-1, 18446744073709551615]
  split: [vec(1, 2)]
params:
  huge: float[600]
  cube: float[2][2][2]
  matrix: float[2][3]
  tint: float3
arrays:
  a:    &grid {type: float, rows: H, cols: W}
  b:    *grid
  n:    {type: int, rows: H, cols: W}
  s:    {type: float, rows: H, cols: 1}
  rgb:  {type: uchar3, rows: H, cols: W}
ops:
  outside: b = taps[3] + matrix[0][late + 1]
  ranks: b = taps + matrix[1] + tint[0][0] + late[0]
  no_type: b = both[n]
  assigned: late = 3
  one_index: b = a[j] + s[i]
