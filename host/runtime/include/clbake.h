// The clbake runtime: loads precompiled OpenCL kernels and launches them.
//
// Errors: every call that can fail takes a clbake_error, which may be NULL. Start it as {0}. It keeps the first
// failure, and calls given a failed error do nothing, so one check after a sequence of calls is enough.
// Threads: any call may be made from any thread, each with its own clbake_error. Do not free an object, or map a
// buffer, while another thread uses it.
// Paths are UTF-8. The library never exits, and prints only under CLBAKE_LOG and CLBAKE_PROFILE.
#ifndef CLBAKE_H
#define CLBAKE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLBAKE_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define CLBAKE_API __attribute__((visibility("default")))
#else
#define CLBAKE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors

#define CLBAKE_STATUSES(X)                                                                                             \
    X(CLBAKE_OK)                                                                                                       \
    X(CLBAKE_BAD_ARGUMENT)                                                                                             \
    X(CLBAKE_NO_MEMORY)                                                                                                \
    X(CLBAKE_NO_DRIVER)                                                                                                \
    X(CLBAKE_NO_DEVICE)                                                                                                \
    X(CLBAKE_UNREADABLE)                                                                                               \
    X(CLBAKE_BAD_BUNDLE)                                                                                               \
    X(CLBAKE_NEWER_BUNDLE)                                                                                             \
    X(CLBAKE_NO_VARIANT)                                                                                               \
    X(CLBAKE_NO_IMAGE)                                                                                                 \
    X(CLBAKE_NO_KERNEL)                                                                                                \
    X(CLBAKE_BAD_RANGE)                                                                                                \
    X(CLBAKE_DRIVER_ERROR)                                                                                             \
    X(CLBAKE_MISMATCH)

#define CLBAKE_STATUS_ENUMERATOR(name) name,
typedef enum clbake_status { CLBAKE_STATUSES(CLBAKE_STATUS_ENUMERATOR) } clbake_status;

typedef struct clbake_error {
    clbake_status status;
    cl_int opencl; // the driver's code, where a call to it failed
    char message[4096];
} clbake_error;

CLBAKE_API const char *clbake_status_name(clbake_status status);
CLBAKE_API const char *clbake_opencl_error_name(cl_int code);

// ---- Level 1: for a program that has its own cl_context

// Where a bundle is: `data` and `size`, or else `path`. It is read only during the call that is given it,
// unless that call is told that it is `lasting`.
typedef struct clbake_bundle {
    const void *data;
    size_t size;
    const char *path;
} clbake_bundle;

typedef struct clbake_load_info {
    const char *image; // "spirv", "spir", "ptx", "cubin", "native" or "source"; static storage
    bool cached;       // the driver's binary for that image came from the cache
    double milliseconds;
} clbake_load_info;

// A value for a constant that was left open by --constant. Generated code has a typed struct of them.
typedef struct clbake_constant {
    const char *name;
    const char *type; // as in --constant, such as "uint"
    const void *value;
} clbake_constant;

// NULL, or any zero field, means the default.
typedef struct clbake_load_options {
    const char *variant;       // a name given to --variant; by default the first
    const char *image;         // takes only this kind; by default CLBAKE_IMAGE, else the best
    const char *build_options; // for the driver; -D takes the source image, and -U, -I and -cl-std are refused
    cl_device_id device;       // loads for this device only; by default for all in the context
    clbake_load_info *info;    // filled in on success
    bool lasting;              // the bundle stays as it is until the program is freed, so clbake_load need not copy it
    const char *forms; // "off" for no fast forms, or the number of the one to force; by default CLBAKE_FORMS, else "on"
    const clbake_constant *constants; // those that are not listed keep their defaults
    size_t constant_count;
} clbake_load_options;

// Replaces clCreateProgramWithSource and clBuildProgram. The caller releases the program.
CLBAKE_API cl_program clbake_build(cl_context context, const clbake_bundle *bundle, const clbake_load_options *options,
                                   clbake_error *err);

// clCreateKernel, with an error that names what the device lacks. The caller releases the kernel.
CLBAKE_API cl_kernel clbake_create_kernel(cl_program program, const clbake_bundle *bundle, const char *name,
                                          clbake_error *err);

typedef struct clbake_variant {
    const char *name;    // empty without --variant
    const char *options; // given to `clbake build`, without -I and warnings; quoted as for clBuildProgram
} clbake_variant;

// What a bundle was built with.
typedef struct clbake_contents {
    const clbake_variant *variants; // none in a bundle from 0.1.0
    size_t variant_count;
    const clbake_constant *constants; // each with its default
    size_t constant_count;
} clbake_contents;

// Needs no driver. The result has its own copy of everything, and lasts until it is freed, which takes NULL.
CLBAKE_API clbake_contents *clbake_inspect(const clbake_bundle *bundle, clbake_error *err);
CLBAKE_API void clbake_free_contents(clbake_contents *contents);

// ---- Level 2: devices

typedef struct clbake_device clbake_device;

typedef struct clbake_options {
    const char *device;     // "P:D", "cpu", "gpu" or part of a name; by default CLBAKE_DEVICE, else the best present
    cl_command_queue queue; // adopts this in-order queue, its device and its context instead
    const clbake_bundle *bundle; // the best device is one that takes this; by default, all that the program embeds
} clbake_options;

// The handles are borrowed: they last until clbake_close.
typedef struct clbake_device_info {
    const char *name, *platform_name;
    unsigned platform_number, device_number;
    cl_device_type type;
    bool shares_memory; // buffers live in host memory, so mapping copies nothing
    cl_ulong memory, largest_buffer;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} clbake_device_info;

CLBAKE_API clbake_device *clbake_open(const clbake_options *options, clbake_error *err);
CLBAKE_API const clbake_device_info *clbake_info(const clbake_device *device);
// False once the driver has lost the device, as when a remote one's server has gone. It never waits.
CLBAKE_API bool clbake_available(const clbake_device *device);
// Another in-order queue, whose work can overlap the device's own. It lasts until clbake_close. On any queues,
// commands that use the same bytes of a buffer run in the order of their calls, unless both only read.
CLBAKE_API cl_command_queue clbake_add_queue(clbake_device *device, clbake_error *err);
// Waits for all that was sent to the device, on any queue.
CLBAKE_API bool clbake_finish(clbake_device *device, clbake_error *err);
// Waits, then frees the device with all its programs and buffers. Takes NULL.
CLBAKE_API void clbake_close(clbake_device *device);

// Generated code calls these as it is loaded and unloaded, so that clbake_open knows which bundles the program has.
CLBAKE_API void clbake_expect(const clbake_bundle *bundle);
CLBAKE_API void clbake_forget(const clbake_bundle *bundle);

// ---- Buffers and other arguments. They are small structs, passed by value, so that a mix-up does not compile.

// A buffer, or a part of one.
typedef struct clbake_buffer {
    cl_mem mem; // the whole buffer's
    size_t size;
    struct clbake_allocation *allocation; // NULL for a raw handle
    uint64_t id;                          // tells apart buffers that the driver gave the same handle in turn
    size_t offset;                        // of a part, in `mem`
    cl_mem sub_buffer; // that starts at `offset`, where the driver needs one and has made it; else NULL
} clbake_buffer;

typedef struct clbake_image {
    cl_mem mem;
} clbake_image;

typedef struct clbake_sampler {
    cl_sampler sampler;
} clbake_sampler;

typedef struct clbake_local {
    size_t bytes;
    bool per_item; // `bytes` for each item of the work-group, whatever size is chosen
} clbake_local;

typedef enum clbake_access {
    CLBAKE_READ = 1,
    CLBAKE_WRITE = 2, // the old contents are not shown: write every byte
    CLBAKE_READ_WRITE = 3,
} clbake_access;

// Each returns a zeroed buffer on failure. A buffer of size 0 is valid, and reaches a kernel as a null pointer.
CLBAKE_API clbake_buffer clbake_alloc(clbake_device *device, size_t size, clbake_error *err);
CLBAKE_API clbake_buffer clbake_upload(clbake_device *device, const void *data, size_t size, clbake_error *err);
// A buffer of the caller's, in the device's context, that every call then takes. It is retained until it is freed.
CLBAKE_API clbake_buffer clbake_borrow(clbake_device *device, cl_mem mem, clbake_error *err);
// `size` bytes from any `offset`, as a value that serves wherever a buffer does. It is not freed, and lasts as long as
// its buffer.
CLBAKE_API clbake_buffer clbake_part(clbake_buffer buffer, size_t offset, size_t size, clbake_error *err);
// False for a part, or a buffer that was already freed. The device's next clbake_finish then fails too.
CLBAKE_API bool clbake_free(clbake_buffer buffer);

// These copy the whole buffer or part, and return when the copy is complete.
CLBAKE_API bool clbake_write(clbake_buffer buffer, const void *data, clbake_error *err);
CLBAKE_API bool clbake_download(clbake_buffer buffer, void *data, clbake_error *err);
// These return at once: leave `data` alone until clbake_wait or clbake_finish. A NULL queue is the device's own.
CLBAKE_API bool clbake_start_write(clbake_buffer buffer, const void *data, cl_command_queue queue, clbake_error *err);
CLBAKE_API bool clbake_start_download(clbake_buffer buffer, void *data, cl_command_queue queue, clbake_error *err);
// Waits for every transfer and launch that uses these bytes.
CLBAKE_API bool clbake_wait(clbake_buffer buffer, clbake_error *err);
// These are enqueued, like launches. The sizes must be equal, and the pattern's must divide the buffer's.
CLBAKE_API bool clbake_copy(clbake_buffer to, clbake_buffer from, clbake_error *err);
CLBAKE_API bool clbake_fill(clbake_buffer buffer, const void *pattern, size_t pattern_size, clbake_error *err);

// Lends the contents to the host until clbake_unmap: in place where memory is shared, else through pinned memory.
CLBAKE_API void *clbake_map(clbake_buffer buffer, clbake_access access, clbake_error *err);
CLBAKE_API bool clbake_unmap(clbake_buffer buffer, clbake_error *err);
// Pinned host memory, which a GPU's transfers need in order to overlap with launches. Freeing it finishes the device.
CLBAKE_API void *clbake_alloc_host(clbake_device *device, size_t size, clbake_error *err);
CLBAKE_API bool clbake_free_host(clbake_device *device, void *memory, clbake_error *err);

typedef struct clbake_image_shape {
    size_t width, height, depth, layers; // 0 for those that it lacks
    cl_channel_order order;              // by default CL_RGBA
    cl_channel_type type;                // by default CL_FLOAT
} clbake_image_shape;

CLBAKE_API clbake_image clbake_alloc_image(clbake_device *device, const clbake_image_shape *shape, clbake_error *err);
CLBAKE_API bool clbake_free_image(clbake_device *device, clbake_image image, clbake_error *err);
// These copy a whole image, raw or not, of `size` bytes with no gaps between rows, and return when that is complete.
CLBAKE_API bool clbake_write_image(clbake_device *device, clbake_image image, const void *pixels, size_t size,
                                   clbake_error *err);
CLBAKE_API bool clbake_download_image(clbake_device *device, clbake_image image, void *pixels, size_t size,
                                      clbake_error *err);
// It lasts until clbake_close.
CLBAKE_API clbake_sampler clbake_create_sampler(clbake_device *device, bool normalized, cl_addressing_mode addressing,
                                                cl_filter_mode filter, clbake_error *err);

// Launch arguments from handles that the caller owns, and from sizes.
CLBAKE_API clbake_buffer clbake_raw_buffer(cl_mem mem);
CLBAKE_API clbake_image clbake_raw_image(cl_mem mem);
CLBAKE_API clbake_sampler clbake_raw_sampler(cl_sampler sampler);
CLBAKE_API clbake_local clbake_local_bytes(size_t bytes);
CLBAKE_API clbake_local clbake_local_per_item(size_t bytes);

// ---- Programs and launches. Generated launchers call these.

typedef struct clbake_program clbake_program;

// Chooses the image. Each kernel's code goes to the driver at its first launch, which turns to the next image if need
// be.
CLBAKE_API clbake_program *clbake_load(clbake_device *device, const clbake_bundle *bundle,
                                       const clbake_load_options *options, clbake_error *err);
// For development: has the driver compile source text. A failure's message holds the driver's log.
CLBAKE_API clbake_program *clbake_load_source(clbake_device *device, const char *source, const char *build_options,
                                              clbake_error *err);
// The driver's log of a clbake_load_source, and the raw handle. Both last until the program is freed.
CLBAKE_API const char *clbake_program_log(const clbake_program *program);
CLBAKE_API cl_program clbake_program_handle(clbake_program *program);
// The image that was last loaded from, and the time of all loading so far.
CLBAKE_API clbake_load_info clbake_program_info(clbake_program *program);
CLBAKE_API void clbake_unload(clbake_program *program);

// The work-group sizes that a kernel is right at. Each zero sets no bound, but all zero states nothing.
typedef struct clbake_sizes {
    size_t least, most;  // items in a group
    size_t most_side[3]; // items along each dimension
    bool powers_of_two;  // along each dimension
} clbake_sizes;

// A kernel that can observe its work-group needs reqd_work_group_size, `local` or `sizes`. For any other, a local size
// is chosen.
typedef struct clbake_grid {
    unsigned dimensions;
    size_t global[3], offset[3];
    size_t local[3];        // all zero: none is given
    bool guarded;           // the kernel ignores items past its range, so the range may be rounded up
    cl_command_queue queue; // another queue on the same device and context; by default the device's
    const cl_event *wait;
    cl_uint wait_count;
    cl_event *event; // receives an event for the whole launch, which the caller releases
    clbake_sizes sizes;
    double *seconds; // makes the launch wait, for all earlier work and for itself, and receives its time on the device
} clbake_grid;

CLBAKE_API clbake_grid clbake_range(size_t x);
CLBAKE_API clbake_grid clbake_range2(size_t x, size_t y);
CLBAKE_API clbake_grid clbake_range3(size_t x, size_t y, size_t z);
CLBAKE_API clbake_grid clbake_guarded(clbake_grid grid);
// State one local size, or a set of those with up to `most` items in all. A `most` of 0 is the device's limit.
CLBAKE_API clbake_grid clbake_in_groups(clbake_grid grid, size_t x, size_t y, size_t z);
CLBAKE_API clbake_grid clbake_powers_of_two(clbake_grid grid, size_t most);
CLBAKE_API clbake_grid clbake_any_size(clbake_grid grid, size_t most);

typedef enum clbake_arg_kind {
    CLBAKE_ARG_VALUE,        // `size` bytes
    CLBAKE_ARG_BUFFER,       // a clbake_buffer
    CLBAKE_ARG_CONST_BUFFER, // a clbake_buffer that the kernel only reads
    CLBAKE_ARG_IMAGE,        // a clbake_image
    CLBAKE_ARG_CONST_IMAGE,  // a read_only clbake_image
    CLBAKE_ARG_SAMPLER,      // a clbake_sampler
    CLBAKE_ARG_LOCAL,        // a clbake_local
} clbake_arg_kind;

typedef struct clbake_arg {
    clbake_arg_kind kind;
    const void *value;
    size_t size;
} clbake_arg;

// What a kernel takes, for bindings to other languages. The texts last as long as the program.
typedef struct clbake_parameter {
    const char *name;
    const char *type; // of a value, or of what a pointer points to: "float", "uint4", or a struct's name
    clbake_arg_kind kind;
    size_t size; // of that type
} clbake_parameter;

// Describes the parameter at `index`. Past the last, returns false with no error. Needs a bundle of format 2 or later.
CLBAKE_API bool clbake_describe(clbake_program *program, const char *kernel, unsigned index,
                                clbake_parameter *parameter, clbake_error *err);

// Enqueues the kernel and returns without waiting.
CLBAKE_API bool clbake_launch(clbake_program *program, const char *kernel, const clbake_grid *grid,
                              const clbake_arg *args, unsigned count, clbake_error *err);

typedef struct clbake_tuning {
    double budget_seconds; // in; by default 2
    size_t local[3], default_local[3];
    double seconds, default_seconds; // for one launch; 0 where there was nothing to choose
    unsigned tried, rejected;        // local sizes timed, and those that changed the result
    unsigned form, default_form;     // the fast form's number, whose threads the local size counts; 0 for the plain one
} clbake_tuning;

// Times the fast forms and local sizes that are proved or stated to be right, on copies of the buffers and images, and
// keeps the best for later launches of about this size, here and in the cache. The caller's data is only read. `tuning`
// may be NULL.
CLBAKE_API bool clbake_tune(clbake_program *program, const char *kernel, const clbake_grid *grid,
                            const clbake_arg *args, unsigned count, clbake_tuning *tuning, clbake_error *err);

// ---- Verification against serial results

typedef enum clbake_type {
    CLBAKE_FLOAT,
    CLBAKE_DOUBLE,
    CLBAKE_INT8,
    CLBAKE_UINT8,
    CLBAKE_INT16,
    CLBAKE_UINT16,
    CLBAKE_INT32,
    CLBAKE_UINT32,
    CLBAKE_INT64,
    CLBAKE_UINT64,
} clbake_type;

// An element passes if it is within any one of the bounds. NULL or zero: floats, exactly. NaN matches only NaN, and
// an infinity only itself; +0 matches -0.
typedef struct clbake_tolerance {
    clbake_type type;
    uint64_t ulps; // for integers, the difference
    double absolute, relative;
} clbake_tolerance;

typedef struct clbake_mismatch {
    size_t index;
    double got, expected;
} clbake_mismatch;

typedef struct clbake_comparison {
    size_t compared, mismatches;
    clbake_mismatch first, worst; // the worst is the furthest in ULPs
} clbake_comparison;

// A difference fails with CLBAKE_MISMATCH, and the message gives the count, the first and the worst. `result` may be
// NULL. clbake_verify compares the whole buffer; clbake_compare takes `count` elements in host memory.
CLBAKE_API bool clbake_verify(clbake_buffer buffer, const void *expected, const clbake_tolerance *tolerance,
                              clbake_comparison *result, clbake_error *err);
CLBAKE_API bool clbake_compare(const void *got, const void *expected, size_t count, const clbake_tolerance *tolerance,
                               clbake_comparison *result, clbake_error *err);

// A steady clock, for timing.
CLBAKE_API double clbake_seconds(void);

#ifdef __cplusplus
}
#endif

#endif
