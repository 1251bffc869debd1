doc: The median of 3 x 3, from the least, middle and greatest of each of its columns.
arrays:
  a: &picture {type: uint8, rows: H, cols: W, border: clamp}
  b: *picture
ops:
  run: |
    let up = vec(a[i - 1][j - 1], a[i - 1][j], a[i - 1][j + 1])
    let here = vec(a[i][j - 1], a, a[i][j + 1])
    let down = vec(a[i + 1][j - 1], a[i + 1][j], a[i + 1][j + 1])
    let least = min(up, here, down)
    let most = max(up, here, down)
    let middle = clamp(down, min(up, here), max(up, here))
    let low = max(least.x, least.y, least.z)
    let high = min(most.x, most.y, most.z)
    let between = clamp(middle.z, min(middle.x, middle.y), max(middle.x, middle.y))
    b = clamp(between, min(low, high), max(low, high))
