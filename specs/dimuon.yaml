doc: An event analysis. It picks each event's good muons, and fills histograms from them.
arrays:
  pt:          &muons {type: float, rows: N, cols: found, layout: jagged}
  eta:         *muons
  phi:         *muons
  charge:      {type: int8, rows: N, cols: found, layout: jagged}
  good_pt:     &good {type: float, rows: N, cols: kept, layout: jagged, border: 0}
  good_eta:    *good
  good_phi:    *good
  good_charge: {type: int8, rows: N, cols: kept, layout: jagged}
  weight:      {type: float, rows: N, cols: 1}
  spectrum:    {type: double, rows: 1, cols: 100, doc: The good muons' weights by pt in GeV.}
  masses:      {type: int, rows: 1, cols: 120, doc: Pairs by mass from 60 to 120 GeV.}
params:
  least_pt: float
ops:
  select:
    keep: pt > least_pt and abs(eta) < 2.4
    do: good_pt = pt; good_eta = eta; good_phi = phi; good_charge = charge
  fill_spectrum: spectrum[0][int(good_pt)] += weight
  fill_masses:
    doc: Counts the events whose good muons are two, of opposite charge.
    do: |
      let opening = cosh(good_eta[i][0] - good_eta[i][1]) - cos(good_phi[i][0] - good_phi[i][1])
      let mass = sqrt(2 * good_pt[i][0] * good_pt[i][1] * opening)
      let is_pair = kept == 2 and row_sum(good_charge) == 0
      if (is_pair) masses[0][int(floor(2 * (mass - 60)))] += 1
