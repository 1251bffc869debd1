doc: The price of a European call, at a rate of 2% and a volatility of 30%.
math: fast
arrays:
  spot:   &options {type: float, rows: 1, cols: N}
  strike: *options
  years:  *options
  price:  *options
ops:
  run: |
    let spread = 0.3 * sqrt(years)
    let d = (log(spot / strike) + 0.065 * years) / spread
    price = 0.5 * spot * erfc(-0.70710678 * d) -
            0.5 * strike * exp(-0.02 * years) * erfc(0.70710678 * (spread - d))
