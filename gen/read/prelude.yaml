# Built-in functions that are written in the language itself. No name of a spec's is seen here, and
# a spec sees none of these that has an underscore.
bilinear(a, y, x): |
  let row = int(floor(y))
  let col = int(floor(x))
  let across = x - floor(x)
  let upper = lerp(a[row][col], a[row][col + 1], across)
  let lower = lerp(a[row + 1][col], a[row + 1][col + 1], across)
  return lerp(upper, lower, y - floor(y))

# Keys's cubic with a = -0.75, within a distance of 1, and from there to 2.
cubic_near(d): (1.25 * d - 2.25) * d * d + 1
cubic_far(d): ((-0.75 * d + 3.75) * d - 6) * d + 3
cubic_weights(t): vec(cubic_far(t + 1), cubic_near(t), cubic_near(1 - t), cubic_far(2 - t))
cubic_row(a, row, col, weights): |
  return (weights.x * a[row][col - 1] + weights.y * a[row][col] +
          weights.z * a[row][col + 1] + weights.w * a[row][col + 2])
bicubic(a, y, x): |
  let row = int(floor(y))
  let col = int(floor(x))
  let down = cubic_weights(y - floor(y))
  let across = cubic_weights(x - floor(x))
  return (down.x * cubic_row(a, row - 1, col, across) + down.y * cubic_row(a, row, col, across) +
          down.z * cubic_row(a, row + 1, col, across) + down.w * cubic_row(a, row + 2, col, across))

cross(a, b): a.yzx * b.zxy - a.zxy * b.yzx

or_shifted(n, by): n | n >> by
bit_length(n): |
  let within_bytes = or_shifted(or_shifted(or_shifted(n, 1), 2), 4)
  return popcount(or_shifted(or_shifted(or_shifted(within_bytes, 8), 16), 32))

# NaN is above every edge. The trips depend only on the row's length.
search(edges, x): |
  var last = int64(-1)
  let count = int64(edges.cols)
  for (k = 0; k < bit_length(count); k++) {
      let step = ((count >> k) + 1) >> 1
      if (in_row(edges, last + step) <= x) last += step
  }
  return x != x ? count : last + 1
