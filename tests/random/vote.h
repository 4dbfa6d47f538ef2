// Judging the results of images by the majority of the drivers' own builds, since each driver has faults too.
#ifndef RANDOM_VOTE_H
#define RANDOM_VOTE_H

#include "support/text.h"

// Each file is named DRIVER.KIND, and has one line for each function; it is empty if the driver failed. Prints a line
// for each finding, which starts with its verdict:
//   source  a driver's own build is not of the majority
//   driver  nor is an image, and it gives just what that driver's own build does
//   method  nor is an image, but it is in DRIVER.KIND-again, for which the driver was set to compile it another way
//   tie     there is no majority, and an image sides with another driver's build
//   IMAGE   an image is wrong, and nothing shows that the driver is at fault; then this returns false
bool vote(char *const *paths, size_t count);

#endif
