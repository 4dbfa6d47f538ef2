// Constants that are open until load (model/constants.h), as the pipeline sees them.
#ifndef PIPELINE_CONSTANTS_H
#define PIPELINE_CONSTANTS_H

#include "format/bundle.h"
#include "pipeline/request.h"

// `text` is NAME:TYPE=DEFAULT. Anything else is wrong usage.
void request_add_constant(request *asked, const char *text);
// Like "2.5" or "-3". Reading it back gives the same bits.
const char *constant_default_text(const clb_constant *constant);

// Where each constant's macro gets its bits from.
typedef enum constant_origin { FROM_DEFAULT, FROM_CALL, FROM_MARKER } constant_origin;
const char *constant_macros(const request *asked, constant_origin origin);

// Notes where the markers stand in the image's code, and puts the defaults there.
void find_constant_sites(const request *asked, clb_image *image);

#endif
