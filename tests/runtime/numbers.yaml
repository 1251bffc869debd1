doc: The corners of the defined arithmetic.
arrays:
  real:     &floats {type: float, rows: 1, cols: N}
  other:    *floats
  result:   *floats
  wide:     &doubles {type: double, rows: 1, cols: N}
  widened:  *doubles
  half:     {type: float16, rows: 1, cols: N}
  cut:      &bytes {type: uint8, rows: 1, cols: N}
  rounded:  *bytes
  top:      &ints {type: int32, rows: 1, cols: N}
  bottom:   *ints
  quotient: *ints
  folded:   *ints
  big:      {type: int64, rows: 1, cols: N}
  count:    {type: uint32, rows: 1, cols: N}
  truth:    {type: bool, rows: 1, cols: N}
ops:
  divide: |
    quotient = top / bottom
    folded = int(-2147483648) / -1
    big = big % 0 + big % bottom
  to_bytes: cut = real; rounded = sat(real)
  unfused: result = real * real - other
  through_float: widened = double(float(wide))
  to_half: half = wide
  through_int: result = int(real)
  literals: |
    quotient = 123456789.0
    folded = sat(16777217.0)
    count = (0u - 1) / 2 + (0xffffffffu << 4 >> 31)
  ends_comment: "quotient = 1 # a lone return\r quotient = 2"
  tenth: widened = real * 0.1
  shift: quotient = top << bottom; folded = top >> bottom; truth = top < count
  roughly:
    math: fast
    do: result = sqrt(real) + rsqrt(real) + exp(real) / log(real) + tanh(real) * sin(real) + sigmoid(real)
  least: result = min(real, other); widened = fmin(real, other)
  library: result = exp(real) + tanh(real) * log(real); widened = sin(wide) + erf(wide)
