doc: Broadcasting, params, locals and saturation, on pitched and jagged arrays.
arrays:
  a:    {type: uint8, rows: H, cols: W}
  b:    {type: uint8, rows: H, cols: W}
  gain: {type: float, rows: 1, cols: W, doc: One for each column.}
  out:  {type: uint8, rows: H, cols: W}
  hits: {type: float, rows: N, cols: len, layout: jagged}
  cal:  {type: float, rows: N, cols: 1, doc: One for each row of hits.}
params:
  alpha: {type: float, doc: "The weight of a, from 0 to 1."}
ops:
  calibrate: hits = hits * cal
  mix: |
    let t = alpha * a + (1 - alpha) * b
    out = sat(t * gain)
