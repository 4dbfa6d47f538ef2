// Compiling a source once for each class of devices that it tells apart.
#ifndef PIPELINE_EXPLORATION_H
#define PIPELINE_EXPLORATION_H

#include "pipeline/unit.h"

enum { MOST_UNITS = 128 };

typedef ARRAY(unit *) units;

typedef struct exploration {
    setting setting;
    units all;      // the first has every feature
    units distinct; // those that become images, with their conditions merged
} exploration;

// Starts with every feature, and takes away in turn each one that a compilation tested or used.
void explore(exploration *search);

// Like "devices without cl_khr_fp16".
const char *unit_audience(const unit *subject);
// The condition in the bundle's notation.
const char *condition_text(condition when);

#endif
