// Plain kernels, as a CUDA programmer would first write them. everyday_programs.py compiles them.

extern "C" __global__ void mandelbrot(int rows, int cols, int *steps, float left, float top,
                                      float spacing, float most_steps)
{
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows || j >= cols)
        return;
    const float cx = left + spacing * j, cy = top + spacing * i;
    const int limit = (int)most_steps;
    float x = 0, y = 0;
    int n = 0;
    for (; n < limit && x * x + y * y < 4; n++) {
        const float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    steps[i * cols + j] = n;
}

extern "C" __global__ void bilateral(int rows, int cols, float *__restrict__ result,
                                     const float *__restrict__ grey, float sigma_space,
                                     float sigma_range)
{
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows || j >= cols)
        return;
    const float by_space = -0.5f / (sigma_space * sigma_space),
                by_range = -0.5f / (sigma_range * sigma_range);
    const float own = grey[i * cols + j];
    float total = 0, weights = 0;
    for (int u = -3; u <= 3; u++) {
        for (int v = -3; v <= 3; v++) {
            const float other =
                grey[min(max(i + u, 0), rows - 1) * cols + min(max(j + v, 0), cols - 1)];
            const float weight =
                __expf((u * u + v * v) * by_space + (other - own) * (other - own) * by_range);
            total += weight * other;
            weights += weight;
        }
    }
    result[i * cols + j] = total / weights;
}
