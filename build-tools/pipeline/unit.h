// One compilation: the sources, with one set of options, as one class of devices sees them.
#ifndef PIPELINE_UNIT_H
#define PIPELINE_UNIT_H

#include "driver/profile.h"
#include "pipeline/options.h"
#include "support/features.h"
#include "support/json.h"

// Targets that share a front end and a lowered module.
typedef struct family {
    const char *backend;
    const char *clang_arguments[8];
    const char *triple_32, *triple_64;
    feature_set never, always;
    feature_set unadvertised; // usable, but drivers do not define the macros
    unsigned versions[8];     // the values that __OPENCL_VERSION__ can have, falling
    void (*add_libraries)(strings *lower_arguments);
} family;

// What all the units of one exploration share.
typedef struct setting {
    strings sources;
    const build_options *options;
    const family *family;
    const clb_profile *device; // compile for this alone; NULL for all devices
    feature_set required;      // taken for granted
    bool check_only;
} setting;

// Which devices a unit is true to.
typedef struct condition {
    feature_set has, lacks;
    unsigned from, below;
} condition;

typedef struct source_result {
    const char *path, *module, *log;
    cJSON *description; // from clbake-describe
    cJSON *kernels;
    bool compiled;
} source_result;

typedef struct unit {
    const setting *setting;
    feature_set off;          // features that this class of devices lacks, beyond those of the family
    feature_set unadvertised; // as in a family
    unsigned version;

    enum { BUILT, REFUSED, FAILED } state; // refused: by the source's own #error
    source_result *results;                // one for each source
    feature_set tested;
    bool tests_version;
    cJSON *report; // from clbake-lower
    const char *output;
    uint64_t hash; // of the output
    condition when;
} unit;

void unit_compile(unit *subject);
// The file that holds the back end's result of this name.
const char *unit_output(const unit *subject, const char *name);

// All that its devices cannot do.
feature_set unit_lacks(const unit *subject);
// Runs clang and clbake-describe on each source, and sets the state, the results and what was tested.
void run_front_end(unit *subject);

#endif
