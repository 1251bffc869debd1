doc: |
  A tridiagonal system in each column, by Thomas's algorithm. Row i says that
  below * x[i - 1] + middle * x[i] + above * x[i + 1] is what x held. Call both ops in turn.
arrays:
  below:  &grid {type: double, rows: N, cols: M, border: 0}
  middle: *grid
  above:  *grid
  factor: *grid
  x:      *grid
ops:
  eliminate:
    along: i
    do: |
      let pivot = middle - below * factor[i - 1][j]
      factor = above / pivot
      x = (x - below * x[i - 1][j]) / pivot
  substitute:
    along: -i
    do: x -= factor * x[i + 1][j]
