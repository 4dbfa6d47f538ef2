// What the command and the front of a loader (front.c) agree on.
#ifndef LAYER_FRONT_H
#define LAYER_FRONT_H

#define FRONT_REAL_LOADER "libclbake-loader.so"
#define FRONT_LAYER_VARIABLE "CLBAKE_FRONT_LAYER"

#endif
