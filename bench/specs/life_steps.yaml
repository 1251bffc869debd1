arrays:
  cells: {type: uint8, rows: H, cols: W, border: wrap}
params: {steps: int}
ops:
  run: |
    repeat (steps) {
        let alive = sum(u, -1, 1, v, -1, 1, cells[i + u][j + v])
        cells = alive == 3 || (alive == 4 && cells == 1)
    }
