// Checking several files: each is a program of its own, but for the functions that it takes from the others.
#ifndef PIPELINE_CHECKING_H
#define PIPELINE_CHECKING_H

#include "pipeline/diagnostics.h"
#include "pipeline/request.h"

diagnostics check_sources(const request *asked);

#endif
