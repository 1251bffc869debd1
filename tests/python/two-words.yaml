doc: Ops for arrays from other libraries, in a file whose name `import` cannot spell.
arrays:
  a:       &row {type: float, rows: 1, cols: N}
  out:     *row
  low:     &one {type: float, rows: 1, cols: 1}
  high:    *one
  mask:    &truths {type: bool, rows: 1, cols: N}
  inverse: *truths
  count:   {type: int, rows: 1, cols: 1}
params:
  single: float
  narrow: half
  wide: double
ops:
  stretch: out = (a - low) / (high - low)
  top: high = all_max(a)
  tally: count = row_sum(mask); inverse = not mask
  fill: out = single + narrow + wide
