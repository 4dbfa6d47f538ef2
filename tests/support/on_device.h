// The device that a test program runs on, which driver.sh and CLBAKE_DEVICE choose.
#ifndef ON_DEVICE_H
#define ON_DEVICE_H

#include "testing.h"

extern clbake_device *device;
extern clbake_error err;

int open_device(void **state);
int close_device(void **state);
// Clears the error that a failed test left behind.
int fresh_error(void **state);
#define DEVICE_TEST(name) cmocka_unit_test_setup(name, fresh_error)

bool device_has(const char *feature);
// The same, or clbake provides it there. For the features that the tests use, that is all of them on NVIDIA.
bool program_may_use(const char *feature);
bool driver_is(const char *platform);

// A buffer of so many cl_uint.
clbake_buffer zeroed(size_t count);
// The elements from `first` to `end` hold `value`, and all others 0.
void expect_run(clbake_buffer buffer, size_t first, size_t end, cl_uint value);

// Sides that the image lacks are 0. `pixels` may be NULL. Returns NULL if the driver does not have the format.
cl_mem make_image(cl_mem_object_type type, cl_image_format format, const size_t sides[3], cl_mem_flags access,
                  const void *pixels);
void read_image(cl_mem image, const size_t sides[3], void *pixels);

#endif
