// The arguments that show clang a class of devices.
#ifndef PIPELINE_CLANG_ARGUMENTS_H
#define PIPELINE_CLANG_ARGUMENTS_H

#include "pipeline/compilation.h"

// The features whose macros the source does not see.
feature_set features_hidden(const compilation *subject);
// A header to read after clang's own, which defines macros whatever the device.
buffer device_prelude(const compilation *subject);

// For text that has been preprocessed. The compiler accepts the `usable` features.
strings target_arguments(const compilation *subject, feature_set usable);
// For a source file; `prelude` is the path of the prelude.
strings source_arguments(const compilation *subject, feature_set usable, const char *prelude);

#endif
