doc: Layer normalisation of each row.
arrays:
  x:     {type: float, rows: N, cols: D}
  gamma: {type: float, rows: 1, cols: D}
  beta:  {type: float, rows: 1, cols: D}
  y:     {type: float, rows: N, cols: D}
params:
  epsilon: float
ops:
  forward: |
    let centred = x - row_mean(x)
    y = centred * rsqrt(row_mean(centred * centred) + epsilon) * gamma + beta
