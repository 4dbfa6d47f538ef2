// Remembering tuned local sizes, by kernel and size class.
#include "base/cache.h"
#include "base/hash.h"
#include "launch/program.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_SIZE = 1200, SIDE_SIZE = 4 };

// Ranges are in one class when each side has the same number of binary digits.
static uint32_t class_of(const clbake_grid *grid)
{
    uint32_t id = grid->guarded;
    for (unsigned d = 0; d < 3; d++) {
        id <<= 8;
        for (size_t size = d < grid->dimensions ? grid->global[d] : 0; size; size >>= 1)
            id++;
    }
    return id;
}

static void make_key(char key[KEY_SIZE], const clbake_program *program, const clb_kernel *kernel, uint32_t id)
{
    snprintf(key, KEY_SIZE, "local size %llx %x %s", (unsigned long long)clb_hash_text(kernel->name, program->code_id),
             (unsigned)id, program->device->profile.identity);
}

static clb_size_class *find_class(const clbake_program *program, clb_kernel *kernel, uint32_t id)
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
    make_key(key, program, kernel, id);
    size_t size = 0;
    clb_cache cache = clb_cache_from_environment();
    unsigned char *stored = clb_cache_get(&cache, key, &size);
    for (size_t d = 0; stored && size == 3 * (size_t)SIDE_SIZE && d < 3; d++)
        known->local[d] = (size_t)clb_get_le(stored + d * SIDE_SIZE, SIDE_SIZE);
    free(stored);
    return known;
}

const size_t *clb_tuned_get(const clbake_program *program, clb_kernel *kernel, const clbake_grid *grid)
{
    const clb_size_class *known = find_class(program, kernel, class_of(grid));
    return known && known->local[0] ? known->local : NULL;
}

void clb_tuned_put(const clbake_program *program, clb_kernel *kernel, const clbake_grid *grid, const size_t local[3])
{
    clb_size_class *known = find_class(program, kernel, class_of(grid));
    if (known)
        memcpy(known->local, local, sizeof known->local);
    kernel->planned.dimensions = 0;

    char key[KEY_SIZE];
    unsigned char stored[3 * SIDE_SIZE];
    make_key(key, program, kernel, class_of(grid));
    for (size_t d = 0; d < 3; d++)
        clb_put_le(stored + d * SIDE_SIZE, SIDE_SIZE, local[d]);
    clb_cache cache = clb_cache_from_environment();
    clb_cache_put(&cache, key, stored, sizeof stored);
}
