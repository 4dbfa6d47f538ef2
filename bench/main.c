// Usage: bench BENCHMARK; run.sh calls it for each benchmark and driver.
#include "measure.h"

#include "support/process.h"

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } benchmarks[] = {{"startup", bench_startup},      {"kernels", bench_kernels},     {"vadd", bench_vadd},
                      {"bandwidth", bench_bandwidth},  {"launch", bench_launch},       {"ranges", bench_ranges},
                      {"buffers", bench_buffers},      {"constants", bench_constants}, {"build", bench_build},
                      {"plain", bench_plain},          {"products", bench_products},   {"extensions", bench_extensions},
                      {"form-costs", bench_form_costs}};
    json_start();
    process_start(argv);
    for (size_t i = 0; argc == 2 && i < COUNT(benchmarks); i++)
        if (same(benchmarks[i].name, argv[1])) {
            benchmarks[i].run();
            return 0;
        }
    strings names = {0};
    for (size_t i = 0; i < COUNT(benchmarks); i++)
        PUSH(&names, benchmarks[i].name);
    fatal("the benchmarks are %s", strings_join(names, ", "));
}
