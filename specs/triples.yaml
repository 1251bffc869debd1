doc: In each row, the three values whose sum comes nearest to an aim.
arrays:
  x:      {type: float, rows: N, cols: len, layout: jagged}
  chosen: {type: int3, rows: N, cols: 1, doc: "Their columns, or -1 in a row with fewer."}
  miss:   {type: float, rows: N, cols: 1}
params:
  aim: float
ops:
  find: |
    var best = vec(-1, -1, -1)
    var least = inf
    for (a = 0; a < len; a++)
        for (b = a + 1; b < len; b++)
            for (c = b + 1; c < len; c++) {
                let distance = abs(x[i][a] + x[i][b] + x[i][c] - aim)
                if (distance < least) {
                    least = distance
                    best = vec(a, b, c)
                }
            }
    chosen = best
    miss = least
