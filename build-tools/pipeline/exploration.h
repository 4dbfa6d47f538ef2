// Compiling a source once for each class of devices that it tells apart.
#ifndef PIPELINE_EXPLORATION_H
#define PIPELINE_EXPLORATION_H

#include "pipeline/compilation.h"

enum { MOST_CLASSES = 128 };

// The class with every feature, or that of the exploration's device.
device_class first_class(const exploration *search);
// Runs the front end and the analysis. It starts with every feature, and takes away in turn each one that a
// compilation tested or used.
void explore(exploration *search);
// Once there is code, fills in `distinct`.
void merge_equal_compilations(exploration *search);

bool has_kernels(const exploration *search);
// Like "devices without cl_khr_fp16".
const char *audience_of(const compilation *subject);
// The condition in the bundle's notation.
const char *condition_text(condition when, feature_set provided);

#endif
