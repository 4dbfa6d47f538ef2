#include "targets/native/driver.h"

#include "driver/opencl.h"
#include "support/files.h"

#include <stdlib.h>

const clb_field driver_input_fields[] = {LIST_FIELD(driver_input, bundles, part_fields), {0}};
const clb_field driver_binary_fields[] = {
    CLB_FIELD(CLB_PART, driver_binary, bytes),
    CLB_FIELD(CLB_TEXT, driver_binary, kernels),
    {0},
};
const clb_field driver_output_fields[] = {LIST_FIELD(driver_output, binaries, driver_binary_fields), {0}};

static driver_binary build_one(const clbake_device_info *device, clb_part bundle)
{
    clbake_error err = {0};
    const cl_icd_dispatch *cl = clb_system_opencl(&err);
    size_t size = 0;
    cl_program program =
        clbake_build(device->context, &(clbake_bundle){.data = bundle.data, .size = bundle.size}, NULL, &err);
    unsigned char *bytes = program ? clb_program_binary(cl, program, device->device, &size, &err) : NULL;
    char *names = bytes ? clb_kernel_names(cl, program) : NULL;
    if (!names)
        fatal("%s", err.status ? err.message : "out of memory");
    driver_binary made = {part_of(buffer_copy(bytes, size)), format("%s", names)};
    free(names);
    free(bytes);
    cl->clReleaseProgram(program);
    return made;
}

void make_driver_binaries(const char *device, const char *output_path)
{
    driver_input input = {0};
    message_receive(driver_input_fields, &input);
    clbake_error err = {0};
    clbake_device *opened = clbake_open(&(clbake_options){.device = device}, &err);
    if (!opened)
        fatal("%s", err.message);
    driver_output output = {0};
    FOR_EACH (bundle, input.bundles)
        PUSH(&output.binaries, build_one(clbake_info(opened), *bundle));
    buffer bytes = message_encode(driver_output_fields, &output);
    write_file(output_path, bytes.data, bytes.size);
    clbake_close(opened);
}
