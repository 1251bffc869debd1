doc: The two hardest central jets of each event, and their invariant mass.
arrays:
  pt:      {type: float, rows: N, cols: jets, layout: jagged, border: 0}
  eta:     {type: float, rows: N, cols: jets, layout: jagged, border: 0}
  phi:     {type: float, rows: N, cols: jets, layout: jagged, border: 0}
  leading: {type: int,   rows: N, cols: 2, doc: Their places in the event. A missing one is -1.}
  mass:    {type: float, rows: N, cols: 1, doc: It is 0 if there are fewer than two.}
params:
  widest: {type: float, doc: The limit of a central jet's |eta|.}
functions:
  gap(x): x[i][leading[i][0]] - x[i][leading[i][1]]
ops:
  find: |
    let central_pt = abs(eta) < widest ? pt : 0
    leading = row_top(central_pt, 2) > 0 ? row_argtop(central_pt, 2) : -1
    let both = pt[i][leading[i][0]] * pt[i][leading[i][1]]
    mass = sqrt(2 * both * (cosh(gap(eta)) - cos(gap(phi))))
