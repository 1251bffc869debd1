doc: größe
arrays:
  a: {type: float, rows: H, cols: W}
  b: {type: float, rows: H, cols: W}
  c: {type: float, rows: H, cols: W}
ops:
  quoted: "c = a\t+ \x62 + d"
  single: 'c = e'
  folded: >
    c = a +
      f # é
