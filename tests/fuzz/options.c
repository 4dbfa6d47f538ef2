// Build options, as --variant gives them.
#include "pipeline/options.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strings words = {0};
    build_options options = {0};
    const char *problem = NULL;
    options_split(&words, copy_of_input(data, size));
    for (size_t i = 0; i < words.count && !problem;)
        i += options_take(&options, words.items + i, &problem);
    release_all_memory();
    return 0;
}
