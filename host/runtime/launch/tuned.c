#include "launch/tuned.h"

#include "base/hash.h"

#include <stdlib.h>

enum { KEY_SIZE = 1200, SIDE_SIZE = 4, FORM_AT = 3 * SIDE_SIZE, STORED_SIZE = FORM_AT + 4 };

// Ranges are in one class when each side has the same number of binary digits, and the same sizes are stated.
static uint64_t class_of(const clbake_grid *grid)
{
    uint64_t id = grid->guarded;
    for (unsigned d = 0; d < 3; d++) {
        id <<= 8;
        for (size_t size = d < grid->dimensions ? grid->global[d] : 0; size; size >>= 1)
            id++;
    }
    const clbake_sizes *sizes = &grid->sizes;
    const uint64_t stated[] = {sizes->powers_of_two, sizes->least,        sizes->most,
                               sizes->most_side[0],  sizes->most_side[1], sizes->most_side[2]};
    return clb_hash(stated, sizeof stated, id);
}

// Keys that begin with "local size" are 0.1.0's, whose sizes were not proved to keep the result.
static void make_key(char key[KEY_SIZE], const clbake_device *device, const clb_kernel *kernel, uint64_t id)
{
    snprintf(key, KEY_SIZE, "group size %llx %u %llx %s",
             (unsigned long long)clb_hash_text(kernel->name, kernel->code_id), kernel->forms.count,
             (unsigned long long)id, device->profile.identity);
}

static clb_size_class *find_class(const clbake_device *device, clb_kernel *kernel, uint64_t id)
{
    clb_size_class *known = kernel->size_classes;
    while (known && known->id != id)
        known = known->next;
    if (known || !(known = calloc(1, sizeof *known)))
        return known;
    known->id = id;
    known->next = kernel->size_classes;
    kernel->size_classes = known;

    char key[KEY_SIZE];
    make_key(key, device, kernel, id);
    size_t size = 0;
    unsigned char *stored = clb_cache_get(&device->driver.settings.cache, key, &size);
    if (stored && size == STORED_SIZE) {
        for (size_t d = 0; d < 3; d++)
            known->best.local[d] = (size_t)clb_get_le(stored + d * SIDE_SIZE, SIDE_SIZE);
        known->best.form = (uint32_t)clb_get_le(stored + FORM_AT, STORED_SIZE - FORM_AT);
    }
    free(stored);
    return known;
}

clb_preference clb_tuned_get(const clbake_device *device, clb_kernel *kernel, const clbake_grid *grid)
{
    const clb_size_class *known = find_class(device, kernel, class_of(grid));
    return known ? known->best : (clb_preference){0};
}

void clb_tuned_put(const clbake_device *device, clb_kernel *kernel, const clbake_grid *grid, clb_preference best)
{
    clb_size_class *known = find_class(device, kernel, class_of(grid));
    if (known)
        known->best = best;
    kernel->planned.dimensions = 0;

    char key[KEY_SIZE];
    unsigned char stored[STORED_SIZE];
    make_key(key, device, kernel, class_of(grid));
    for (size_t d = 0; d < 3; d++)
        clb_put_le(stored + d * SIDE_SIZE, SIDE_SIZE, best.local[d]);
    clb_put_le(stored + FORM_AT, STORED_SIZE - FORM_AT, best.form);
    clb_cache_put(&device->driver.settings.cache, key, stored, sizeof stored);
}
