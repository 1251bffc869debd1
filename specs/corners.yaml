doc: FAST corners, and the N strongest of each picture in a batch.
constants:
  down:  [3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1, 0, 1, 2, 3]
  right: [0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1]
arrays:
  grey:     {type: uint8, planes: B, rows: H, cols: W, border: clamp}
  score:    {type: uint8, planes: B, rows: H, cols: W, border: 0, temporary: true}
  where:    {type: int2,  planes: B, rows: 1, cols: N, doc: Each corner's x and y.}
  strength: {type: uint8, planes: B, rows: 1, cols: N, doc: It is 0 where the corners run out.}
params:
  threshold: int
functions:
  ring(k): grey[i + down[k % 16]][j + right[k % 16]]
ops:
  find: |
    let brighter = max(start, 0, 15, min(k, 0, 8, ring(start + k))) - grey
    let darker = grey - min(start, 0, 15, max(k, 0, 8, ring(start + k)))
    let contrast = max(brighter, darker) - 1
    let has_ring = i >= 3 && j >= 3 && i < H - 3 && j < W - 3
    score = has_ring && contrast >= threshold ? contrast : 0
    let peak = sum(u, -1, 1, v, -1, 1, score[i + u][j + v] >= score) == 1 ? score : 0
    strength = plane_top(peak, N)
    let place = plane_argtop(peak, N)
    where = vec(place % W, place / W)
