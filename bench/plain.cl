// Kernels as people first write them: no restrict, no vectors, no local memory, and sizes as arguments. Each reads
// a and b, and writes c. Matrices are n x n, by rows.

// ---- Products and rank-k updates

kernel void gemm(global const float *a, global const float *b, global float *c, int n)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i < n && j < n) {
        c[i * n + j] *= 0.5f;
        for (int k = 0; k < n; k++)
            c[i * n + j] += 1.5f * a[i * n + k] * b[k * n + j];
    }
}

kernel void syrk(global const double *a, global const double *b, global double *c, int n)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i >= n || j >= n)
        return;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[i * n + k] * a[j * n + k];
    c[i * n + j] = sum + b[i * n + j];
}

// ---- A matrix times a vector

kernel void by_rows(global const float *a, global const float *x, global float *y, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        float sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

kernel void by_columns(global const double *a, global const double *x, global double *y, int n)
{
    int j = get_global_id(0);
    if (j < n) {
        y[j] = 0;
        for (int i = 0; i < n; i++)
            y[j] += a[i * n + j] * x[i];
    }
}

// ---- Column statistics

kernel void variance(global const float *data, global const float *mean, global float *out, int n)
{
    int j = get_global_id(0);
    if (j < n) {
        out[j] = 0;
        for (int i = 0; i < n; i++)
            out[j] += (data[i * n + j] - mean[j]) * (data[i * n + j] - mean[j]);
        out[j] /= n;
    }
}

kernel void largest(global const int *data, global const int *floors, global int *rows, uint n)
{
    size_t j = get_global_id(0);
    if (j >= n)
        return;
    int best = floors[j], where = -1;
    for (uint i = 0; i < n; i++)
        if (data[i * n + j] > best) {
            best = data[i * n + j];
            where = i;
        }
    rows[j] = where;
}

// ---- Pairwise distances and filters

// Points have n / 16 coordinates.
kernel void distances(global const float *p, global const float *q, global float *out, int n)
{
    int j = get_global_id(0), i = get_global_id(1), d = n / 16;
    if (i < n && j < n) {
        float sum = 0;
        for (int k = 0; k < d; k++) {
            float difference = p[i * d + k] - q[j * d + k];
            sum += difference * difference;
        }
        out[i * n + j] = sqrt(sum);
    }
}

kernel void convolve(global const float *image, global const float *weights, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int v = -2; v <= 2; v++)
        for (int u = -2; u <= 2; u++)
            sum += weights[(v + 2) * 5 + u + 2] * image[clamp(y + v, 0, n - 1) * n + clamp(x + u, 0, n - 1)];
    out[y * n + x] = sum;
}

// ---- Stencils

kernel void jacobi(global const float *u, global const float *f, global float *next, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        next[y * n + x] = 0.25f * (u[y * n + x - 1] + u[y * n + x + 1] + u[(y - 1) * n + x] + u[(y + 1) * n + x] - f[y * n + x]);
}

kernel void life(global const int *cells, global const int *unused, global int *next, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    int alive = 0;
    for (int v = -1; v <= 1; v++)
        for (int u = -1; u <= 1; u++)
            alive += cells[(y + v + n) % n * n + (x + u + n) % n] & 1;
    next[y * n + x] = alive == 3 || (alive == 4 && (cells[y * n + x] & 1));
}

// ---- Elementwise, on n x n elements

kernel void axpy(global const float *x, global const float *y, global float *z, int n)
{
    int i = get_global_id(0);
    if (i < n * n)
        z[i] = 2.5f * x[i] + y[i];
}

kernel void rank_one(global const double *u, global const double *v, global double *a, int n)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i < n && j < n)
        a[i * n + j] += u[i] * v[j];
}
