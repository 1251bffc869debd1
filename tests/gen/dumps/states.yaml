arrays:
  a: {type: float, rows: H, cols: W, border: 0}
  b: {type: float, rows: H, cols: W, border: 0}
  top: {type: float, rows: H, cols: 1}
functions:
  first_above(level): |
    for (k = W - 1; k >= 0; k -= 2)
        if (a[i][k] > level) return k
    return -1
ops:
  masked: if (j > 0) b = a[i][j - 1]
  sliced: |
    var n = 0
    var most = 0.0
    for (k = 0; k < 3; k++) { n += a > k; most = max(most, a[i][k]) }
    b = n
    top = most + row_sum(a)
  early: top = first_above(0.5)
  running: {along: -j, do: "b = a + b[i][j + 2]"}
