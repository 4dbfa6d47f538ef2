// What the compiler has proved about a kernel, and so what a launch may choose without changing a result.
#ifndef CLB_FORMAT_FACTS_H
#define CLB_FORMAT_FACTS_H

#include <stdint.h>

// Each fact is 1 where it is proved. Zero promises nothing.
typedef struct clb_facts {
    uint32_t ignores_group;         // cannot observe its work-group, so any local size gives the same result
    uint32_t ignores_range;         // cannot observe the range's size or offset, so the range may be cut in parts
    uint32_t writes_only_arguments; // no printf, pipe or program-scope variable, so it can be tried on copies
    const char *unproved;           // for people: what stood in the way of each missing fact; may be empty
} clb_facts;

#endif
