// Which of a bundle's images a device may be given, and in what order. No driver is called here.
#ifndef CLB_CHOICE_H
#define CLB_CHOICE_H

#include "driver/kinds.h"

typedef struct clb_choice {
    const clb_bundle *bundle;
    const clb_profile *profile;
    const char *variant; // NULL for the first
    const char *only;    // the one kind to take; NULL for any
    // Called, unless NULL, for each image of the variant that is not chosen.
    void (*passed_over)(void *user, const clb_image *image, const char *reason);
    void *user;
} clb_choice;

// Fills `chosen`, which has room for all the bundle's images, best first. Fails only on an unknown variant or kind.
bool clb_choose_images(const clb_choice *choice, const clb_image **chosen, uint32_t *count, clbake_error *err);

// Whether any image, of any variant, is for this device.
bool clb_bundle_suits(const clb_bundle *bundle, const clb_profile *profile, const char *only);

// What to add to --target for a device that loads none of the images.
const char *clb_covering_target(const clb_bundle *bundle, const clb_profile *profile);

// Fails with the reason that the images chosen for this device have no such kernel.
void clb_explain_missing_kernel(const clb_bundle *bundle, const clb_profile *profile, const char *name,
                                clbake_error *err);

#endif
