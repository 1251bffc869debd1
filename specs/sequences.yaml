doc: Batches of sequences whose items are vectors, and a graph's edges grouped by their node.
arrays:
  ids:            {type: int, planes: B, rows: len, cols: 1, layout: jagged}
  table:          {type: float, rows: V, cols: E, border: 0}
  table_gradient: {type: float, rows: V, cols: E}
  bags:           {type: float, planes: B, rows: 1, cols: E}
  tokens:         {type: float, planes: B, rows: len, cols: E, layout: jagged, border: 0}
  padded:         {type: float, planes: B, rows: L, cols: E, border: 0}
  scores:         &edges {type: float, planes: nodes, rows: degree, cols: 8, layout: jagged}
  attention:      *edges
ops:
  embed: bags = col_sum(table[ids][j])
  embed_backward:
    doc: Adds the gradient that is in `bags` to the rows of the table that each bag holds.
    do: table_gradient[ids][j] += bags
  pad: padded = tokens[i][j]
  unpad: tokens = padded[i][j]
  edge_softmax: |
    let e = exp(scores - col_max(scores))
    attention = e / col_sum(e)
