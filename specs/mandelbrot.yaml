doc: How soon each point of a view of the complex plane escapes from the Mandelbrot set.
math: fast
arrays:
  steps: {type: int, rows: H, cols: W}
params:
  corner: {type: float2, doc: "The point at [0][0]."}
  spacing: float
  limit: int
functions:
  square(z): vec(z.x * z.x - z.y * z.y, 2 * z.x * z.y)
ops:
  draw: |
    let c = corner + spacing * vec(j, i)
    var z = vec(0.0, 0.0)
    var n = 0
    while (n < limit && dot(z, z) < 4) {
        z = square(z) + c
        n++
    }
    steps = n
