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

// ---- Two more of each kind, in the same order. The forms' settings were not tuned on these.

kernel void syr2k(global const float *a, global const float *b, global float *c, int n)
{
    int j = get_global_id(0);
    int i = get_global_id(1);
    if (i < n && j < n) {
        c[i * n + j] *= 0.25f;
        for (int k = 0; k < n; k++)
            c[i * n + j] += 2.0f * a[i * n + k] * b[j * n + k] + 2.0f * b[i * n + k] * a[j * n + k];
    }
}

// The min-plus product, a step of all-pairs shortest paths.
kernel void paths(global const int *first, global const int *second, global int *shortest, int n)
{
    const int to = get_global_id(0), from = get_global_id(1);
    if (from >= n || to >= n)
        return;
    int best = INT_MAX;
    for (int via = 0; via < n; ++via)
        best = min(best, first[from * n + via] + second[via * n + to]);
    shortest[from * n + to] = best;
}

kernel void residual(global const double *a, global const double *x, global double *r, int n)
{
    int row = get_global_id(0);
    if (row >= n)
        return;
    global const double *coefficients = a + (size_t)row * n;
    for (int column = 0; column < n; column++)
        r[row] -= coefficients[column] * x[column];
}

kernel void transposed(global const float *a, global const float *x, global float *y, uint n)
{
    uint column = get_global_id(0);
    if (column < n) {
        float sum = 0.0f;
        for (uint row = 0; row < n; row++)
            sum += x[row] * a[row * n + column];
        y[column] = 1.5f * sum + 0.5f * y[column];
    }
}

kernel void weighted_mean(global const double *data, global const double *weights, global double *mean, int n)
{
    int j = get_global_id(0);
    if (j >= n)
        return;
    double total = 0, weight = 0;
    for (int i = 0; i < n; i++) {
        total += weights[i] * data[i * n + j];
        weight += weights[i];
    }
    mean[j] = total / weight;
}

kernel void spread(global const float *data, global const float *scale, global float *out, int n)
{
    int j = get_global_id(0);
    if (j < n) {
        float low = data[j], high = data[j];
        for (int i = 1; i < n; i++) {
            low = fmin(low, data[i * n + j]);
            high = fmax(high, data[i * n + j]);
        }
        out[j] = (high - low) * scale[j];
    }
}

// Points have 24 coordinates.
kernel void manhattan(global const int *p, global const int *q, global int *out, int n)
{
    size_t j = get_global_id(0), i = get_global_id(1);
    if (i >= n || j >= n)
        return;
    int distance = 0;
    for (int k = 0; k < 24; k++)
        distance += abs(p[i * 24 + k] - q[j * 24 + k]);
    out[i * n + j] = distance;
}

kernel void fir(global const float *signal, global const float *taps, global float *out, int n)
{
    int i = get_global_id(0), count = min(n, 48);
    if (i < n * n - count) {
        float sum = 0;
        for (int k = 0; k < count; k++)
            sum += taps[k] * signal[i + k];
        out[i] = sum;
    }
}

kernel void heat(global const double *t, global const double *conductivity, global double *next, int n)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x >= n || y >= n)
        return;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        next[at] = t[at];
    else
        next[at] = t[at] + 0.1 * conductivity[at] * (t[at - 1] + t[at + 1] + t[at - n] + t[at + n] - 4 * t[at]);
}

kernel void sobel(global const float *p, global const float *unused, global float *edges, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x > n - 2 || y > n - 2)
        return;
    int up = (y - 1) * n + x, mid = y * n + x, down = (y + 1) * n + x;
    float across = p[up + 1] + 2 * p[mid + 1] + p[down + 1] - p[up - 1] - 2 * p[mid - 1] - p[down - 1];
    float along = p[down - 1] + 2 * p[down] + p[down + 1] - p[up - 1] - 2 * p[up] - p[up + 1];
    edges[mid] = sqrt(across * across + along * along);
}

kernel void bias_relu(global const float *in, global const float *bias, global float *out, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row < n && column < n) {
        float value = in[row * n + column] - bias[column];
        out[row * n + column] = value > 0 ? value : 0;
    }
}

kernel void blend(global const int *front, global const int *back, global int *out, int n)
{
    size_t i = get_global_id(0);
    if (i < (size_t)n * n)
        out[i] = clamp((3 * front[i] + back[i]) >> 10, 0, 255);
}
