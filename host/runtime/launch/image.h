// The shapes of images.
#ifndef CLB_IMAGE_H
#define CLB_IMAGE_H

#include "driver/opencl.h"

typedef struct clb_image_shape {
    cl_image_format format;
    cl_image_desc description;
    size_t region[3], bytes; // all of it
} clb_image_shape;

cl_int clb_image_shape_of(clb_image_shape *shape, const cl_icd_dispatch *cl, cl_mem image);

#endif
