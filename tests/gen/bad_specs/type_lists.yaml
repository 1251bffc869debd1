types: {T: [int, int32], U: [], float: [half], V: [uchar3, float], Y: [flaot]}
arrays:
  x: {type: T, rows: H, cols: W}
