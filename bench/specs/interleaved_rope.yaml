doc: Rotary position embedding, which pairs neighbours, in heads of 128.
math: fast
arrays:
  x:      {type: float16, rows: N, cols: D, border: 0}
  y:      {type: float16, rows: N, cols: D}
  cosine: &angles {type: float, rows: N, cols: 64, border: 0}
  sine:   *angles
ops:
  run: |
    let partner = j % 2 == 0 ? -x[i][j + 1] : x[i][j - 1]
    y = x * cosine[i][j % 128 / 2] + partner * sine[i][j % 128 / 2]
