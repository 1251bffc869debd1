doc: A grey picture's integral image, and the equalisation of its histogram.
arrays:
  grey:     {type: uint8, rows: H, cols: W}
  integral: {type: uint32, rows: H, cols: W}
  even:     {type: uint8, rows: H, cols: W}
  counts:   {type: int, rows: 1, cols: 256}
  table:    {type: uint8, rows: 1, cols: 256}
ops:
  integrate: integral = col_cumsum(row_cumsum(uint32(grey)))
  count:
    doc: Adds to the counts, which start as zeros.
    do: counts[0][grey] += 1
  tabulate:
    doc: Spreads the pixels that are darker than the brightest evenly over the levels.
    do: |
      let darker = row_cumsum(counts) - counts
      let share = row_max(counts > 0 ? darker : 0) / 255
      table = sat(share > 0 ? (darker + share / 2) / share : j)
  equalise: even = table[0][grey]
