// From analysed compilations to code, and from code to images.
#ifndef PIPELINE_IMAGES_H
#define PIPELINE_IMAGES_H

#include "targets/target.h"

// The kind whose modules the target's image is made of.
const target_kind *kind_of_code(const request *asked, const target *wanted);

// Lowers each slice of each compilation, and finishes its modules for every target. What the back end refuses is added
// to the compilation's analysis.
void make_code(exploration *search);

// Fills in job->image, from the compilation and the target.
void complete_image(image_job *job);

#endif
