// Profile files: one that reads must read the same after being written.
#include "fuzz.h"
#include "pipeline/profile_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clb_profile first, second;
    if (!profile_from_text(&first, copy_of_input(data, size)) &&
        (profile_from_text(&second, profile_to_text(&first)) || !same(first.name, second.name) ||
         first.local_memory != second.local_memory))
        abort();
    release_all_memory();
    return 0;
}
