doc: The mean and variance of each column of a table.
arrays:
  x:        {type: float, rows: N, cols: D}
  mean:     &row {type: float, rows: 1, cols: D}
  variance: *row
ops:
  run: |
    let centre = col_mean(x)
    mean = centre
    variance = col_mean(x * x) - centre * centre
