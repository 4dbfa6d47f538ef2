// Finding which of the device's macros a source tests.
#ifndef DESCRIBE_MACROS_H
#define DESCRIBE_MACROS_H

#include "model/description.h"

#include <clang-c/Index.h>

// A header to read before the source. It poisons each macro that depends on the device, so that the preprocessor
// itself reports every use, even one that is pasted together or stands in a system header.
const char *poisoning_header(void);

// For a source that was read after that header, and whose headers are already listed in `found`.
void find_tests(description *found, CXTranslationUnit unit);

#endif
