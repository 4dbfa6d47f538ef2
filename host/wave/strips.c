#include "strips.h"

enum side { TOP, BOTTOM };

static size_t row_bytes(const strips *all)
{
    return all->medium.width * sizeof(float);
}

// Row 0 is the neighbour's, above the strip's own.
static clbake_buffer newest_rows(const strips *all, const strip *of, size_t row, size_t count, clbake_error *err)
{
    return clbake_part(of->d_fields[all->steps % 2], row * row_bytes(all), count * row_bytes(all), err);
}

// There are two sets, since a neighbour may still be reading the last step's.
static float *edge(const strips *all, const strip *of, enum side side)
{
    return of->edges + (all->steps % 2 * 2 + side) * all->medium.width;
}

void strips_start(strips *all, clbake_error *err)
{
    size_t inner_rows = all->medium.width - 2;
    for (size_t i = 0; i < all->count; i++) {
        strip *each = &all->items[i];
        each->first_row = 1 + i * inner_rows / all->count;
        each->rows = 1 + (i + 1) * inner_rows / all->count - each->first_row;
        each->kernels = wave_cl_load_with(each->device, &(clbake_load_options){.info = &each->loaded}, err);
        each->edges = clbake_alloc_host(each->device, 4 * row_bytes(all), err);
        for (int field = 0; field < 2; field++) {
            each->d_fields[field] = clbake_alloc(each->device, (each->rows + 2) * row_bytes(all), err);
            clbake_fill(each->d_fields[field], &(float){0}, sizeof(float), err);
        }
    }
}

void strips_compute(strips *all, float drive, clbake_error *err)
{
    for (const strip *each = all->items; each < all->items + all->count; each++) {
        wave_cl_medium own = all->medium;
        own.source.s[1] -= (cl_int)each->first_row - 1;
        clbake_grid inner = clbake_range2(own.width - 2, each->rows);
        inner.offset[0] = inner.offset[1] = 1;
        wave_cl_step_wave(each->kernels, inner, own, drive, each->d_fields[all->steps % 2],
                          each->d_fields[1 - all->steps % 2], err);
    }
    all->steps++;
}

// All the downloads start before any is awaited, so a step costs one round trip however many devices there are.
void strips_exchange(strips *all, clbake_error *err)
{
    if (all->count == 1 || err->status)
        return;
    const strip *last = all->items + all->count - 1;
    for (const strip *upper = all->items, *lower = upper + 1; upper < last; upper++, lower++) {
        clbake_start_download(newest_rows(all, upper, upper->rows, 1, err), edge(all, upper, BOTTOM), NULL, err);
        clbake_start_download(newest_rows(all, lower, 1, 1, err), edge(all, lower, TOP), NULL, err);
    }
    strips_finish(all, err);
    for (const strip *upper = all->items, *lower = upper + 1; upper < last; upper++, lower++) {
        clbake_start_write(newest_rows(all, upper, upper->rows + 1, 1, err), edge(all, lower, TOP), NULL, err);
        clbake_start_write(newest_rows(all, lower, 0, 1, err), edge(all, upper, BOTTOM), NULL, err);
    }
}

void strips_finish(strips *all, clbake_error *err)
{
    for (const strip *each = all->items; each < all->items + all->count; each++)
        clbake_finish(each->device, err);
}

void strips_gather(strips *all, float *field, clbake_error *err)
{
    for (const strip *each = all->items; each < all->items + all->count; each++)
        clbake_download(newest_rows(all, each, 1, each->rows, err), field + each->first_row * all->medium.width, err);
}
