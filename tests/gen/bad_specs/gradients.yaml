arrays:
  x:  {type: float, rows: H, cols: W}
  y:  {type: float, rows: H, cols: W}
  z:  {type: float, rows: H, cols: W}
  dx: {gradient: x}
  dy: {gradient: y}
params: {scale: float}
ops:
  no_such_op: {do: y = x, backward: back}
  turned: {do: y = x, backward: turned_back}
  turned_back: dy = dx
  foreign: {do: y = x, backward: foreign_back}
  foreign_back: dx = dy * z * scale
