// The oldest GPU and PTX version that the default PTX loads on. PTX 6.0 is the first with synchronising shuffles.
#ifndef NVIDIA_FLOOR_H
#define NVIDIA_FLOOR_H

#define PTX_SM 50
#define PTX_ISA 60
// What a module needs for arithmetic on halves, atomic sums of doubles, or atomics that span all devices.
#define PTX_PASCAL_SM 60
// And for the sub-group builtins that only some items may call.
#define PTX_ACTIVE_LANES_ISA 63

#endif
