// A wave equation's step, of eighth order in space, on a periodic grid of WIDTH by HEIGHT.
kernel void step_wave(global const float *now, global const float *before, global float *next)
{
    const float weights[] = {-2.847f, 1.6f, -0.2f, 0.0254f, -0.00179f};
    int i = get_global_id(0), x = i % WIDTH, y = i / WIDTH;
    float sum = 2 * weights[0] * now[i];
    for (int r = 1; r <= 4; r++)
        sum += weights[r] * (now[y * WIDTH + (x + r) % WIDTH] + now[y * WIDTH + (x + WIDTH - r) % WIDTH] +
                             now[(y + r) % HEIGHT * WIDTH + x] + now[(y + HEIGHT - r) % HEIGHT * WIDTH + x]);
    next[i] = 2 * now[i] - before[i] + 0.1f * sum;
}
