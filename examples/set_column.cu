// A kernel as people write them for a table of row pointers. It knows nothing of cuda2dgen.

static __global__ void set_column(float **data, int rows, int column, float value)
{
    const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < rows)
        data[i][column] = value;
}

extern "C" void launch_set_column(float **data, int rows, int column, float value)
{
    set_column<<<(rows + 127) / 128, 128>>>(data, rows, column, value);
}
