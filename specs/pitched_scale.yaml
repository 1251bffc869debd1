doc: Scales a pitched float matrix in place.
arrays:
  a: {type: float, rows: H, cols: W, layout: pitched}
ops:
  scale:
    doc: Multiplies each element by its column and its row.
    do: a = a * j * i
