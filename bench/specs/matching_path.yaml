arrays:
  cost: {type: uint8, planes: H, rows: W, cols: D}
  path: {type: uint16, planes: H, rows: W, cols: D, border: {planes: 0, rows: 0, cols: 9999}}
functions:
  cheapest_way_from(y, x): |
    let least = row_min(path[y][x][j])
    return min(path[y][x][j], min(path[y][x][j - 1], path[y][x][j + 1]) + 8, least + 32) - least
ops:
  rightwards: {along: i, do: "path = cost + cheapest_way_from(plane, i - 1)"}
  downwards:  {along: plane, do: "path = cost + cheapest_way_from(plane - 1, i)"}
