arrays:
  x:     {type: float, rows: N, cols: len, layout: jagged}
  good:  {type: float, rows: N, cols: kept, layout: jagged, border: 0}
  also:  {type: float, rows: N, cols: left, layout: jagged}
  rgb:   {type: uchar3, rows: N, cols: kept, layout: jagged}
  grid:  {type: float, rows: H, cols: W}
ops:
  rectangle: {keep: grid > 0, do: grid = 1}
  own_lengths: {keep: x > 0, do: x = 1}
  two_lengths: {keep: x > 0, do: good = x; also = x}
  other_rows: {keep: grid > 0, do: good = grid}
  indexed: {keep: x > 0, do: "good[i][0] = x"}
  conditional: {keep: x > 0, do: if (x > 1) good = x}
  adds: {keep: x > 0, do: good += x}
  reads_lengths: {keep: x > kept, do: good = x}
  one_channel: {keep: x > 0, do: rgb.r = x}
  ordered: {keep: x > 0, along: j, do: good = x}
