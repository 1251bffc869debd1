arrays:
  a: {type: float, rows: H, cols: W}
functions:
  sound(a): let t = min(k, 0, 2, a + k); return t + bitcast(int, max(t, pi, i, j))
  unknown(v): v + nope
  stores(v): a = v; return v
