// A 2D wave solver: a struct argument, a range with an offset, a header shared with the kernel, and several devices.
#include "../../kernels/wave.h"
#include "../example.h"
#include "strips.h"
#include "watch.h"

#include <math.h>

static float drive_at(size_t step)
{
    return sinf(0.2f * (float)step);
}

static void show_progress(const char *label, size_t done, size_t steps)
{
    if (done * 10 / steps != (done - 1) * 10 / steps)
        fprintf(stderr, "\r%s: step %zu of %zu%s", label, done, steps, done == steps ? "\n" : "");
}

// Returns the one of the two fields that holds the last step.
static float *solve_serially(wave_cl_medium m, float *now, float *field, size_t steps)
{
    for (size_t step = 0, side = m.width; step < steps; step++) {
        for (size_t y = 1; y + 1 < side; y++)
            for (size_t at = y * side + 1; at < (y + 1) * side - 1; at++)
                field[at] = wave_next(now[at], now[at - 1] + now[at + 1] + now[at - side] + now[at + side], field[at],
                                      m.courant_squared, m.damping);
        field[(size_t)m.source.s[1] * side + (size_t)m.source.s[0]] += drive_at(step);
        float *newest = field;
        field = now;
        now = newest;
        show_progress("serial", step + 1, steps);
    }
    return now;
}

// WAVE_PATIENCE, or else a minute if there are remote devices. A local one may be as slow as it likes.
static double patience(void)
{
    const char *given = getenv("WAVE_PATIENCE");
    if (!given)
        return getenv("POCL_REMOTE0_PARAMETERS") ? 60 : 0;
    char *end = NULL;
    double seconds = strtod(given, &end);
    if (end == given || *end || !(seconds >= 0)) {
        fprintf(stderr, "WAVE_PATIENCE is '%s', and must be a number of seconds\n", given);
        exit(2);
    }
    return seconds;
}

// With no names, the default device does it all.
static void solve_on_devices(strips *all, char **names, size_t steps, float *field, clbake_error *err)
{
    for (size_t i = 0; i < all->count; i++) {
        all->items[i].device = clbake_open(&(clbake_options){.device = names ? names[i] : NULL}, err);
        watch_device(all->items[i].device);
        watch_progress();
    }
    strips_start(all, err);
    for (size_t step = 0; step < steps && !err->status; step++) {
        strips_compute(all, drive_at(step), err);
        strips_exchange(all, err);
        if (step % 64 == 63)
            strips_finish(all, err); // so that the progress shown is the devices'
        watch_progress();
        show_progress("device", step + 1, steps);
    }
    strips_gather(all, field, err);
}

// A PPM picture: crests red, troughs blue.
static bool write_picture(const char *path, const float *field, size_t side)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%zu %zu\n255\n", side, side);
    for (size_t i = 0; i < side * side; i++) {
        unsigned char pale = (unsigned char)(255 / (1 + 20 * fabsf(field[i])));
        fwrite((unsigned char[]){field[i] > 0 ? 255 : pale, pale, field[i] > 0 ? pale : 255}, 1, 3, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    enum { FIRST_DEVICE = 4 };
    const char *usage = "wave [SIDE [STEPS [PICTURE.ppm [DEVICE...]]]]", *picture = argc > 3 ? argv[3] : "wave.ppm";
    size_t side = example_size(argv, 1, 512, 8, 16384, usage), steps = example_size(argv, 2, 600, 1, 100000, usage);
    size_t named = argc > FIRST_DEVICE ? (size_t)argc - FIRST_DEVICE : 0;
    if (named > side - 2 || named > MOST_DEVICES) {
        fprintf(stderr, "%zu devices are too many: each needs one of the %zu inner rows, and the limit is %d\n", named,
                side - 2, MOST_DEVICES);
        return 2;
    }
    double longest_silence = patience();
    wave_cl_medium m = {.width = (cl_uint)side,
                        .source = {{(cl_int)side / 3, (cl_int)side / 4}},
                        .courant_squared = 0.25f,
                        .damping = 0.001f};
    float *fields = example_array(3 * side * side, sizeof *fields), *shown = fields + 2 * side * side;
    float *expected = solve_serially(m, fields, fields + side * side, steps);

    clbake_error err = {0};
    strips all = {m, example_array(named + 1, sizeof(strip)), .count = named ? named : 1};
    if (named || !example_is_serial()) {
        watch_start(longest_silence);
        solve_on_devices(&all, named ? argv + FIRST_DEVICE : NULL, steps, shown, &err);
        watch_no_devices();
        clbake_compare(shown, expected, side * side, &(clbake_tolerance){.absolute = 1e-3}, NULL, &err);
    }
    bool drawn = !err.status && write_picture(picture, all.items->device ? shown : expected, side);
    if (drawn)
        printf("the field after %zu steps is in %s\n", steps, picture);
    else if (!err.status)
        perror(picture);
    for (const strip *each = all.items; each < all.items + named && !err.status; each++)
        printf("rows %zu to %zu on device %u:%u\n", each->first_row, each->first_row + each->rows - 1,
               clbake_info(each->device)->platform_number, clbake_info(each->device)->device_number);
    for (size_t i = 1; i < named; i++)
        clbake_close(all.items[i].device);
    int status = example_finish(all.items->device, &all.items->loaded, &err) || !drawn;
    free(all.items);
    free(fields);
    return status;
}
