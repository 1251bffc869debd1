doc: Reads and writes one column of rows that each have their own length.
arrays:
  data: {type: float, rows: N, cols: len, layout: jagged, border: -1}
  c:    {type: float, rows: N, cols: 1}
params:
  value: float
ops:
  gather:
    doc: A row that is too short gives the border, -1.
    do: c = data[i][7]
  set:
    doc: A row that is too short is left alone.
    do: data[i][7] = value
