doc: >
  Semi-global matching along four paths. The volumes have a plane for each row of the pictures, a row
  for each of its pixels, and a column for each disparity.
constants:
  D: 64
arrays:
  left:      {type: uint8, rows: H, cols: W, border: clamp}
  right:     {type: uint8, rows: H, cols: W, border: clamp}
  disparity: {type: uint8, rows: H, cols: W}
  cost:      {type: uint8, planes: H, rows: W, cols: D, temporary: true}
  total:     {type: uint16, planes: H, rows: W, cols: D, temporary: true}
  path:
    {type: uint16, planes: H, rows: W, cols: D, temporary: true, border: {planes: 0, rows: 0, cols: 9999}}
params:
  slant: {type: uint8, doc: The price of a change of disparity by 1.}
  jump:  {type: uint8, doc: The price of a larger one.}
functions:
  cheapest_way_from(y, x): |
    let least = row_min(path[y][x][j])
    let beside = min(path[y][x][j - 1], path[y][x][j + 1])
    return min(path[y][x][j], beside + slant, least + jump) - least
ops:
  rightwards: {along: i, do: "path = cost + cheapest_way_from(plane, i - 1); total += path"}
  leftwards:  {along: -i, do: "path = cost + cheapest_way_from(plane, i + 1); total += path"}
  downwards:  {along: plane, do: "path = cost + cheapest_way_from(plane - 1, i); total += path"}
  upwards:    {along: -plane, do: "path = cost + cheapest_way_from(plane + 1, i); total += path"}
  match: |
    cost = abs(left[plane][i] - right[plane][i - j])
    rightwards(); leftwards(); downwards(); upwards()
    disparity[plane][i] = row_argmin(total)
