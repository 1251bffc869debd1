doc: Filters that are pipelines of stencils, each in one pass over memory.
math: fast
constants:
  R: 3
  binomial: [1 / 64.0, 6 / 64.0, 15 / 64.0, 20 / 64.0, 15 / 64.0, 6 / 64.0, 1 / 64.0]
arrays:
  grey:   {type: float, rows: H, cols: W, border: clamp}
  result: {type: float, rows: H, cols: W}
  photo:  {type: uchar3, rows: H, cols: W, border: mirror}
  sharp:  {type: uchar3, rows: H, cols: W}
params:
  sigma_space: float
  sigma_range: float
  amount: float
functions:
  bell(squared, sigma): exp(squared * (-0.5 / (sigma * sigma)))
  column(y, x): grey[y - 1][x] + 2 * grey[y][x] + grey[y + 1][x]
  row(y, x): grey[y][x - 1] + 2 * grey[y][x] + grey[y][x + 1]
  slope(y, x): vec(column(y, x + 1) - column(y, x - 1), row(y + 1, x) - row(y - 1, x)) / 8
  blur_across(y, x): sum(k, -R, R, binomial[k + R] * photo[y][x + k])
  blur(y, x): sum(k, -R, R, binomial[k + R] * blur_across(y + k, x))
ops:
  bilateral:
    doc: Smooths, but not across edges.
    do: |
      var total = 0.0
      var weights = 0.0
      for (u = -R; u <= R; u++) {
          for (v = -R; v <= R; v++) {
              let other = grey[i + u][j + v]
              let change = other - grey
              let weight = bell(u * u + v * v, sigma_space) * bell(change * change, sigma_range)
              total += weight * other
              weights += weight
          }
      }
      result = total / weights
  harris:
    doc: Harris and Stephens's response, which is large at corners.
    do: |
      var m = vec(0.0, 0.0, 0.0)
      for (u = -1; u <= 1; u++) {
          for (v = -1; v <= 1; v++) {
              let g = slope(i + u, j + v)
              m += g.xxy * g.xyy
          }
      }
      result = m.x * m.z - m.y * m.y - 0.04 * (m.x + m.z) * (m.x + m.z)
  unsharp:
    doc: Sharpens, by adding what a blur takes away.
    do: sharp = sat(photo + amount * (photo - blur(i, j)))
