doc: Events that each have their own number of particles.
arrays:
  energy:  {type: float, rows: N, cols: len, layout: jagged}
  weight:  {type: float, rows: N, cols: len, layout: jagged}
  count:   {type: int, rows: N, cols: 1}
  total:   {type: float, rows: N, cols: 1}
  leading: {type: int, rows: N, cols: 1}
params:
  cut: float
ops:
  softmax: |
    let e = exp(energy - row_max(energy))
    weight = e / row_sum(e)
  select:
    doc: The count, sum and leading entry (or -1) of the particles that pass the cut.
    do: |
      let passes = energy > cut
      count = row_sum(passes)
      total = row_sum(passes ? energy : 0)
      leading = count > 0 ? row_argmax(passes ? energy : -inf) : -1
