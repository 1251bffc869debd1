doc: Conway's Game of Life on a torus.
arrays:
  cells: {type: bool, rows: H, cols: W, border: wrap}
  next:  {type: bool, rows: H, cols: W}
ops:
  step: |
    let around = sum(u, -1, 1, sum(v, -1, 1, cells[i + u][j + v])) - cells
    next = around == 3 or (cells and around == 2)
