doc: A transformer's norm, gated activation and loss, each with its gradients, for three types.
types: {T: [float, bfloat16, double]}
arrays:
  x:      {type: T,     rows: N, cols: D}
  weight: {type: T,     rows: 1, cols: D}
  gate:   {type: T,     rows: N, cols: D}
  y:      {type: T,     rows: N, cols: D}
  label:  {type: int64, rows: N, cols: 1}
  loss:   {type: T,     rows: N, cols: 1}
  dx:      {gradient: x}
  dweight: {gradient: weight}
  dgate:   {gradient: gate}
  dy:      {gradient: y}
  dloss:   {gradient: loss}
params: {epsilon: T}
functions:
  scale(): rsqrt(row_mean(x * x) + epsilon)
ops:
  rms_norm: {do: y = x * scale() * weight, backward: rms_norm_back}
  rms_norm_back: |
    let inverse = scale()
    let unit = x * inverse
    dx = inverse * (dy * weight - unit * row_mean(dy * weight * unit))
    dweight = col_sum(dy * unit)

  swiglu: {do: y = x * gate * sigmoid(gate), backward: swiglu_back}
  swiglu_back: |
    let s = sigmoid(gate)
    dx = dy * gate * s
    dgate = dy * x * s * (1 + gate * (1 - s))

  cross_entropy:
    do: |
      let top = row_max(x)
      loss = log(row_sum(exp(x - top))) + top - row_sum(where(j == label, x, 0))
    backward: cross_entropy_back
  cross_entropy_back: |
    let e = exp(x - row_max(x))
    dx = dloss * (e / row_sum(e) - (j == label))
