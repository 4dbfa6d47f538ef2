// Device profiles as KEY=VALUE lines: the Khronos conformance suite's device info file, with more keys.
#ifndef PIPELINE_PROFILE_FILE_H
#define PIPELINE_PROFILE_FILE_H

#include "driver/profile.h"
#include "support/text.h"

const char *profile_to_text(const clb_profile *profile);
// Returns NULL, or what is wrong with the text. Unknown keys are passed over.
const char *profile_from_text(clb_profile *profile, const char *text);
const clb_profile *profile_read(const char *path);

// What `compile` assumes of a device, for this -cl-std (docs/targets.md).
const clb_profile *portable_profile(unsigned standard);

#endif
