arrays:
  a: {type: float, rows: H, cols: W}
  v: {type: float, rows: M, cols: 1, border: 0}
  c: {type: int, rows: H, cols: W}
  ragged: {type: float, rows: N, cols: len, layout: ragged}
  volume: {type: float, depth: D, rows: H, cols: W}
  batch: {type: float, shape: [D, H, W]}
  picture: {type: uint8, shape: [H, W, 3]}
ops:
  glsl: a = mix(a, c, 0.5) + relu(a)
  numpy: a = mean(a) + argmax(a) + row_count(c) + row_sort(a) + col_maxx(a)
  across: a = sum(a, axis=1)
  down: a = max(a, dim=0)
  vector: a = v[c]
  nothing_near: a = mod2(a) + row_foo(a)
  cuda: a = __expf(a)
