doc: The prices of European options.
math: fast
constants:
  root_half: sqrt(0.5)
arrays:
  spot:   &options {type: float, rows: 1, cols: N}
  strike: *options
  years:  *options
  call:   *options
  put:    *options
params:
  rate: float
  volatility: float
functions:
  normal_cdf(x): 0.5 * erfc(-root_half * x)
ops:
  price: |
    let discounted = strike * exp(-rate * years)
    if (years > 0) {
        let spread = volatility * sqrt(years)
        let d = log(spot / discounted) / spread + spread / 2
        call = spot * normal_cdf(d) - discounted * normal_cdf(d - spread)
    } else {
        call = max(spot - discounted, 0)
    }
    put = call - spot + discounted
