doc: |
  Deriche's recursive smoothing filter, whose cost does not depend on its width. To smooth the
  rows, call `rightward` and then `leftward`. `downward` and `upward` do the same for the columns.
math: fast
arrays:
  x:      &picture {type: float, rows: H, cols: W, border: 0}
  causal: *picture
  rest:   *picture
  y:      *picture
params:
  a: {type: "float[4]", doc: The weights of the inputs.}
  b: {type: "float[2]", doc: The weights of the earlier results.}
functions:
  forward(down, right): |
    let fed_back = b[0] * causal[i - down][j - right] + b[1] * causal[i - 2 * down][j - 2 * right]
    return a[0] * x + a[1] * x[i - down][j - right] + fed_back
  backward(down, right): |
    let fed_back = b[0] * rest[i + down][j + right] + b[1] * rest[i + 2 * down][j + 2 * right]
    return a[2] * x[i + down][j + right] + a[3] * x[i + 2 * down][j + 2 * right] + fed_back
ops:
  rightward: {along: j, do: "causal = forward(0, 1)"}
  leftward: {along: -j, do: "rest = backward(0, 1); y = causal + rest"}
  downward: {along: i, do: "causal = forward(1, 0)"}
  upward: {along: -i, do: "rest = backward(1, 0); y = causal + rest"}
