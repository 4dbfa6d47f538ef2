// What a step of the wave example costs on two remote devices, and what exchanging its edges adds.
#include "measure.h"

#include "../host/wave/strips.h"

enum { SERVERS = 2, ROUNDS = 15, STEPS = 20 };

typedef enum pace { FREE_RUNNING, EXCHANGING, ONLY_EXCHANGING } pace;

static double microseconds_a_step(strips *all, pace how)
{
    clbake_error err = {0};
    double start = clbake_seconds();
    for (int step = 0; step < STEPS; step++) {
        if (how == ONLY_EXCHANGING)
            all->steps++;
        else
            strips_compute(all, 0, &err); // a calm field, since denormals would slow the first steps
        if (how != FREE_RUNNING)
            strips_exchange(all, &err);
    }
    strips_finish(all, &err);
    must(&err);
    return 1e6 * (clbake_seconds() - start) / STEPS;
}

static void measure_side(clbake_device **devices, cl_uint side)
{
    clbake_error err = {0};
    wave_cl_medium medium = {side, .courant_squared = 0.25f};
    strips whole = {medium, (strip[]){{.device = devices[0]}}, .count = 1};
    strips split = {medium, (strip[]){{.device = devices[0]}, {.device = devices[1]}}, .count = SERVERS};
    strips_start(&whole, &err);
    strips_start(&split, &err);
    must(&err);
    const struct {
        const char *subject;
        strips *on;
        pace how;
    } cases[] = {{"a step on one server", &whole, FREE_RUNNING},
                 {"a step on two, with the exchange", &split, EXCHANGING},
                 {"the exchange alone", &split, ONLY_EXCHANGING}};
    samples times[COUNT(cases)] = {0};
    for (int round = -1; round < ROUNDS; round++)
        for (size_t c = 0; c < COUNT(cases); c++) {
            double time = microseconds_a_step(cases[c].on, cases[c].how);
            if (round >= 0) // the first compiles
                PUSH(&times[c], time);
        }
    for (size_t c = 0; c < COUNT(cases); c++)
        report("remote", format("wave, side %u", side), cases[c].subject, "us", times[c]);
}

// run.sh starts the servers.
int main(void)
{
    json_start();
    clbake_error err = {0};
    clbake_device *devices[SERVERS];
    for (int i = 0; i < SERVERS; i++)
        devices[i] = clbake_open(&(clbake_options){.device = format("0:%d", i)}, &err);
    must(&err);
    report_device(devices[0]);
    for (cl_uint side = 256; side <= 4096; side *= 4)
        measure_side(devices, side);
    for (int i = 0; i < SERVERS; i++)
        clbake_close(devices[i]);
    return 0;
}
