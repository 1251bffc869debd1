# What a GPU takes in one launch: a chain of steps, and a recurrence over whole rows.
arrays:
  u:    {type: float, rows: H, cols: W, border: 0}
  cost: {type: float, rows: H, cols: W, border: 0}
ops:
  smooth: repeat (8) u = u[i - 1][j] + u[i][j + 1]
  carve: {along: i, do: "cost = u + min(cost[i - 1][j - 1], cost[i - 1][j + 1])"}
