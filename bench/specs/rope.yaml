doc: Rotary position embedding, which pairs the two halves of each head of 128.
math: fast
arrays:
  x:      {type: bfloat16, rows: N, cols: D, border: 0}
  y:      {type: bfloat16, rows: N, cols: D}
  cosine: &angles {type: float, rows: N, cols: 64, border: 0}
  sine:   *angles
ops:
  run: |
    let partner = j % 128 < 64 ? -x[i][j + 64] : x[i][j - 64]
    y = x * cosine[i][j % 64] + partner * sine[i][j % 64]
