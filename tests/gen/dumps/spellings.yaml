constants: {down: [-1, 2]}
arrays:
  a:   {type: uint8, rows: H, cols: W, border: 0}
  b:   {type: int, rows: H, cols: W}
  two: {type: int, planes: 2, rows: H, cols: W}
ops:
  from_table: var t = 0; for (k = 0; k < 2; k++) { t += a[i + down[k]][j]; two[k][i][j] = t }
  taken_apart: b = max(k, 0, 5, a[i + k / 3][j + k % 3])
  along_row: b = max(k, 0, W - 1, a[i][k]) - row_max(int(a))
