// Opening and closing a device.
#include "launch/order.h"
#include "launch/timings.h"
#include "load/expected.h"

#include <stdlib.h>

static bool create_queue(clbake_device *device, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    clbake_device_info *info = &device->info;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->profile.platform, 0};
    cl_int code = CL_SUCCESS;
    if (!(info->context = cl->clCreateContext(properties, 1, &info->device, NULL, NULL, &code)))
        return clb_fail_driver(err, code, "creating a context on %s", info->name);
    cl_command_queue_properties timed = device->timings ? CL_QUEUE_PROFILING_ENABLE : 0;
    info->queue = cl->clCreateCommandQueue(info->context, info->device, timed, &code);
    return info->queue || clb_fail_driver(err, code, "creating a queue on %s", info->name);
}

static bool adopt_queue(const cl_icd_dispatch *cl, clbake_device_info *info, cl_command_queue queue, clbake_error *err)
{
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = cl->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &info->device, NULL);
    if (code == CL_SUCCESS)
        code = cl->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code == CL_SUCCESS)
        code = cl->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code != CL_SUCCESS)
        return clb_fail_driver(err, code, "asking about the queue given to clbake_open");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                        "clbake_open needs an in-order queue; give an out-of-order one to each launch, in its grid");
    cl->clRetainContext(info->context = context);
    cl->clRetainCommandQueue(info->queue = queue);
    return true;
}

static bool find_device(clbake_device *device, const clbake_options *options, clbake_error *err)
{
    clbake_device_info *info = &device->info;
    clb_device_list list;
    bool ok = clb_devices_list(&list, err);
    device->driver = list.driver;
    if (ok && options->queue) {
        ok = adopt_queue(list.driver.cl, info, options->queue, err);
    } else if (ok) {
        const clb_found_device *found =
            clb_judge_devices(&list, options->bundle, err) ? clb_devices_select(&list, options->device, err) : NULL;
        info->device = found ? found->id : NULL;
        ok = found != NULL;
    }
    for (size_t i = 0; i < list.count; i++)
        if (list.devices[i].id == info->device) {
            info->platform_number = list.devices[i].platform_number;
            info->device_number = list.devices[i].device_number;
        }
    clb_devices_free(&list);
    return ok;
}

static void describe_memory(clbake_device *device)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    cl_uint alignment_bits = 0;
    cl_device_svm_capabilities sharing = 0;
    cl->clGetDeviceInfo(device->info.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment_bits, &alignment_bits,
                        NULL);
    const clb_quirks *quirks = &device->profile.quirks;
    device->sub_buffer_alignment = quirks->fragile_sub_buffers ? 0 : quirks->loose_sub_buffers ? 1 : alignment_bits / 8;
    if (device->profile.opencl_version >= 200 && cl->clSVMAlloc && cl->clSVMFree && cl->clSetKernelArgSVMPointer)
        cl->clGetDeviceInfo(device->info.device, CL_DEVICE_SVM_CAPABILITIES, sizeof sharing, &sharing, NULL);
    // On a processor, virtual memory is the only memory there is. Elsewhere it may be slower than a plain buffer.
    device->buffers_are_virtual =
        (device->profile.type & CL_DEVICE_TYPE_CPU) && (sharing & CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
}

static bool describe_device(clbake_device *device, clbake_error *err)
{
    const cl_icd_dispatch *cl = device->driver.cl;
    clbake_device_info *info = &device->info;
    if (!clb_profile_query(&device->profile, cl, info->device, err))
        return false;
    info->name = device->profile.name;
    info->platform_name = device->profile.platform_name;
    info->type = device->profile.type;
    info->shares_memory = device->profile.shares_memory;
    if (device->driver.settings.profile)
        device->timings = clb_timings_new(cl);
    describe_memory(device);
    cl_int code = cl->clGetDeviceInfo(info->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info->memory, NULL);
    if (code == CL_SUCCESS)
        code = cl->clGetDeviceInfo(info->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &info->largest_buffer,
                                   NULL);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "asking for the limits of %s", info->name);
}

clbake_device *clbake_open(const clbake_options *options, clbake_error *err)
{
    clbake_device *device = clb_failed(err) ? NULL : clb_allocate(1, sizeof *device, err);
    if (!device)
        return NULL;
    if (!(device->mutex = clb_mutex_new()))
        clb_set_error(err, CLBAKE_NO_MEMORY, CL_SUCCESS, "out of host memory");
    else if (find_device(device, options ? options : &(clbake_options){0}, err) && describe_device(device, err) &&
             (device->info.queue || create_queue(device, err))) {
        device->destination =
            (clb_destination){&device->driver, device->info.context, &device->info.device, 1, &device->profile};
        return device;
    }
    clbake_close(device);
    return NULL;
}

const clbake_device_info *clbake_info(const clbake_device *device)
{
    return device ? &device->info : NULL;
}

bool clbake_available(const clbake_device *device)
{
    cl_bool available = CL_FALSE;
    if (device)
        device->driver.cl->clGetDeviceInfo(device->info.device, CL_DEVICE_AVAILABLE, sizeof available, &available,
                                           NULL);
    return available;
}

void clbake_close(clbake_device *device)
{
    if (!device)
        return;
    const cl_icd_dispatch *cl = device->driver.cl;
    if (device->info.queue) {
        clb_queues_close(device);
        clb_timings_print(device->timings, device->info.name);
        while (device->owned)
            clb_device_release(device, device->owned);
        cl->clFinish(device->info.queue);
        cl->clReleaseCommandQueue(device->info.queue);
        clb_allocations_close(device);
    }
    if (device->info.context)
        cl->clReleaseContext(device->info.context);
    clb_timings_free(device->timings);
    clb_profile_free(&device->profile);
    clb_mutex_free(device->mutex);
    free(device);
}
