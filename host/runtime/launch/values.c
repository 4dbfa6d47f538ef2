// Constructors of the small structs that launches take. Functions, because C and C++ spell such literals differently.
#include "clbake.h"

clbake_buffer clbake_raw_buffer(cl_mem mem)
{
    return (clbake_buffer){.mem = mem};
}

clbake_image clbake_raw_image(cl_mem mem)
{
    return (clbake_image){mem};
}

clbake_sampler clbake_raw_sampler(cl_sampler sampler)
{
    return (clbake_sampler){sampler};
}

clbake_local clbake_local_bytes(size_t bytes)
{
    return (clbake_local){bytes, false};
}

clbake_local clbake_local_per_item(size_t bytes)
{
    return (clbake_local){bytes, true};
}

clbake_grid clbake_range(size_t x)
{
    return (clbake_grid){.dimensions = 1, .global = {x, 1, 1}};
}

clbake_grid clbake_range2(size_t x, size_t y)
{
    return (clbake_grid){.dimensions = 2, .global = {x, y, 1}};
}

clbake_grid clbake_range3(size_t x, size_t y, size_t z)
{
    return (clbake_grid){.dimensions = 3, .global = {x, y, z}};
}

clbake_grid clbake_guarded(clbake_grid grid)
{
    grid.guarded = true;
    return grid;
}

clbake_grid clbake_in_groups(clbake_grid grid, size_t x, size_t y, size_t z)
{
    grid.local[0] = x;
    grid.local[1] = y;
    grid.local[2] = z;
    return grid;
}

clbake_grid clbake_any_size(clbake_grid grid, size_t most)
{
    grid.sizes = (clbake_sizes){.least = 1, .most = most};
    return grid;
}

clbake_grid clbake_powers_of_two(clbake_grid grid, size_t most)
{
    grid.sizes = (clbake_sizes){.least = 1, .most = most, .powers_of_two = true};
    return grid;
}
