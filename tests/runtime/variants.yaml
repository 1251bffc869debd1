types: {T: [uint8, float]}
arrays:
  x:    {type: T,     rows: H, cols: W}
  y:    {type: T,     rows: H, cols: W}
  gain: {type: float, rows: 1, cols: 1}
params: {floor: T}
ops:
  brighten: y = max(T(x * gain), floor)
