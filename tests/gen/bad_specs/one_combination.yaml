types: {T: [int, float], Index: [int32, int64]}
arrays:
  x: {type: T, rows: H, cols: W}
  k: {type: Index, rows: H, cols: W}
ops:
  low_bits: x = x & k
