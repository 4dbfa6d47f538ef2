// A stage is a piece of work whose result follows from its settings and input alone. So each is done once in a build,
// and not at all if the stage cache has its result.
#ifndef PIPELINE_STAGES_H
#define PIPELINE_STAGES_H

#include "base/cache.h"
#include "support/text.h"

typedef struct stage {
    strings settings; // all that the result depends on but the input and clbake itself, such as each tool's identity
    buffer input;
    // Runs in an arena of its own, which is freed once the result has been copied. A failure is fatal.
    buffer (*work)(const struct stage *self);
    const void *context;
} stage;

// The stages of one build. Their results last as long as the caller's arena.
typedef struct stages stages;
stages *stages_begin(void);
// Brings the cache back within its limit.
void stages_end(stages *all);

buffer stage_result(stages *all, const stage *wanted);

// For stages that are cheaper in batches, and so have no `work`. A result that is not in the cache is empty.
buffer stage_recall(stages *all, const stage *wanted);
void stage_remember(stages *all, const stage *done, buffer result);

// A folder inside the runtime's cache, with the same limit again.
clb_cache stage_cache(void);

#endif
