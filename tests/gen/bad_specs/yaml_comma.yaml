arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
ops:
  f: {do: c = min(a, b)}
