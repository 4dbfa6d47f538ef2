// The way to OpenCL, and the user's settings. All that loads or launches is handed one of these, and nothing below it
// reads a global or the environment. So a layer can give the table of the next layer down.
#ifndef CLB_DRIVER_H
#define CLB_DRIVER_H

#include "base/cache.h"
#include "driver/opencl.h"

// An empty text means that there is no setting.
typedef struct clb_settings {
    char device[256]; // CLBAKE_DEVICE
    char image[32];   // CLBAKE_IMAGE
    char forms[16];   // CLBAKE_FORMS
    bool log;         // CLBAKE_LOG
    bool profile;     // CLBAKE_PROFILE
    clb_cache cache;  // CLBAKE_CACHE and CLBAKE_CACHE_MB
} clb_settings;

typedef struct clb_driver {
    const cl_icd_dispatch *cl;
    clb_settings settings;
} clb_driver;

clb_settings clb_settings_from_environment(void);

// The machine's own OpenCL, with the environment's settings. There is nothing to close.
bool clb_driver_open(clb_driver *driver, clbake_error *err);

#endif
