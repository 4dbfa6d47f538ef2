// The oldest GPU and PTX version that the default PTX loads on. PTX 6.0 is the first with synchronising shuffles.
#ifndef NVIDIA_FLOOR_H
#define NVIDIA_FLOOR_H

#define PTX_SM 50
#define PTX_ISA 60
// What a module needs if it has an atomic that spans all devices.
#define PTX_PASCAL_SM 60

#endif
