doc: Loops across the planes of a batch or a volume.
arrays:
  batch:     {type: float, planes: B, rows: H, cols: W}
  total:     {type: float, rows: H, cols: W}
  volume:    {type: uint8, planes: B, rows: H, cols: W}
  brightest: {type: uint8, rows: H, cols: W}
ops:
  add_up: total = sum(p, 0, B - 1, batch[p][i][j])
  project: brightest = max(p, 0, B - 1, volume[p][i][j])
