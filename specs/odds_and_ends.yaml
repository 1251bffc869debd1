doc: Small jobs that are quicker to copy than to work out.
arrays:
  strength:  {type: float, rows: H, cols: W}
  keypoints: {type: int2,  rows: 1, cols: found, layout: jagged}
  edges:     {type: float, rows: 1, cols: B + 1}
  counts:    {type: int,   rows: 1, cols: B}
  packed:    {type: uint8, rows: H, cols: R, border: 0}
  pixels:    {type: uint16, rows: H, cols: R / 5 * 4}
  costs:     {type: float, planes: D, rows: H, cols: W, border: clamp}
  cheapest:  {type: int,   rows: H, cols: W}
  mass:      {type: float, rows: 1, cols: N}
  speed:     {type: float, rows: 1, cols: N}
  energy:    {type: float, rows: 1, cols: N}
params: {least: float}
ops:
  list_keypoints:
    doc: One flat list of the columns and rows of all strong points.
    keep: strength >= least
    do: keypoints = vec(j, i)
  count_between_edges:
    doc: A value outside the edges gets an index outside the counts, and is dropped.
    do: counts = 0; counts[0][search(edges, strength) - 1] += 1
  unpack_raw10:
    doc: Four bytes hold the upper bits of four pixels, and a fifth holds two more of each.
    do: pixels = packed[i][j / 4 * 5 + j % 4] << 2 | packed[i][j / 4 * 5 + 4] >> j % 4 * 2 & 3
  find_cheapest_plane:
    doc: This goes across the planes. plane_argmin would look within each.
    do: cheapest = argmin(d, 0, D - 1, costs[d][i][j])
  find_energy:
    doc: Its arrays may be fields of an array of structs, as views whose stride is the struct's size.
    do: energy = mass * speed * speed / 2
