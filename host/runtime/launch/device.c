#include "launch/device.h"

#include "driver/discovery.h"
#include "driver/opencl.h"
#include "launch/timings.h"

#include <stdlib.h>

static bool create_queue(clbake_device *device, clbake_error *err)
{
    clbake_device_info *info = &device->info;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->profile.platform, 0};
    cl_int code = CL_SUCCESS;
    if (!(info->context = clb_cl.clCreateContext(properties, 1, &info->device, NULL, NULL, &code)))
        return clb_fail_driver(err, code, "creating a context on %s", info->name);
    cl_command_queue_properties timed = device->timings ? CL_QUEUE_PROFILING_ENABLE : 0;
    info->queue = clb_cl.clCreateCommandQueue(info->context, info->device, timed, &code);
    return info->queue || clb_fail_driver(err, code, "creating a queue on %s", info->name);
}

static bool adopt_queue(clbake_device_info *info, cl_command_queue queue, clbake_error *err)
{
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = clb_cl.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &info->device, NULL);
    if (code == CL_SUCCESS)
        code = clb_cl.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code == CL_SUCCESS)
        code = clb_cl.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code != CL_SUCCESS)
        return clb_fail_driver(err, code, "asking about the queue given to clbake_open");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT,
                        "clbake_open needs an in-order queue; give an out-of-order one to each launch, in its grid");
    clb_cl.clRetainContext(info->context = context);
    clb_cl.clRetainCommandQueue(info->queue = queue);
    return true;
}

static bool find_device(clbake_device_info *info, const clbake_options *options, clbake_error *err)
{
    clb_device_list list;
    bool ok = clb_devices_list(&list, err);
    if (ok && options->queue) {
        ok = adopt_queue(info, options->queue, err);
    } else if (ok) {
        const clb_found_device *found = clb_devices_select(&list, options->device, err);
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

static bool describe_device(clbake_device *device, clbake_error *err)
{
    clbake_device_info *info = &device->info;
    if (!clb_profile_query(&device->profile, info->device, err))
        return false;
    info->name = device->profile.name;
    info->platform_name = device->profile.platform_name;
    info->type = device->profile.type;
    info->shares_memory = device->profile.shares_memory;
    size_t items[16] = {0};
    cl_int code = clb_cl.clGetDeviceInfo(info->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    if (code == CL_SUCCESS)
        code = clb_cl.clGetDeviceInfo(info->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info->memory, NULL);
    if (code == CL_SUCCESS)
        code = clb_cl.clGetDeviceInfo(info->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
                                      &info->largest_buffer, NULL);
    for (int d = 0; d < 3; d++)
        device->most_items[d] = items[d] ? items[d] : 1;
    return code == CL_SUCCESS || clb_fail_driver(err, code, "asking for the limits of %s", info->name);
}

clbake_device *clbake_open(const clbake_options *options, clbake_error *err)
{
    clbake_device *device = clb_failed(err) ? NULL : clb_allocate(1, sizeof *device, err);
    if (!device)
        return NULL;
    if (clb_setting_on("CLBAKE_PROFILE"))
        device->timings = clb_timings_new();
    if (!(device->mutex = clb_mutex_new()))
        clb_set_error(err, CLBAKE_NO_MEMORY, CL_SUCCESS, "out of host memory");
    else if (find_device(&device->info, options ? options : &(clbake_options){0}, err) &&
             describe_device(device, err) && (device->info.queue || create_queue(device, err)))
        return device;
    clbake_close(device);
    return NULL;
}

const clbake_device_info *clbake_info(const clbake_device *device)
{
    return device ? &device->info : NULL;
}

bool clbake_finish(clbake_device *device, clbake_error *err)
{
    if (clb_failed(err) || !device)
        return clb_fail(err, CLBAKE_BAD_ARGUMENT, "clbake_finish was given no device");
    cl_int code = clb_cl.clFinish(device->info.queue);
    return code == CL_SUCCESS || clb_fail_driver(err, code, "waiting for %s", device->info.name);
}

void clbake_close(clbake_device *device)
{
    if (!device)
        return;
    if (device->info.queue) {
        clb_cl.clFinish(device->info.queue);
        clb_timings_print(device->timings, device->info.name);
    }
    clb_timings_free(device->timings);
    for (clb_owned *object = device->owned, *next; object; object = next) {
        next = object->next;
        object->release(object);
    }
    if (device->info.queue) {
        clb_cl.clFinish(device->info.queue);
        clb_cl.clReleaseCommandQueue(device->info.queue);
    }
    if (device->info.context)
        clb_cl.clReleaseContext(device->info.context);
    clb_profile_free(&device->profile);
    clb_mutex_free(device->mutex);
    free(device);
}

uint64_t clb_device_adopt(clbake_device *device, clb_owned *object, void (*release)(clb_owned *))
{
    clb_lock(device->mutex);
    *object = (clb_owned){NULL, device->owned, release};
    if (device->owned)
        device->owned->previous = object;
    device->owned = object;
    uint64_t id = ++device->adopted;
    clb_unlock(device->mutex);
    return id;
}

void clb_device_release(clbake_device *device, clb_owned *object)
{
    clb_lock(device->mutex);
    *(object->previous ? &object->previous->next : &device->owned) = object->next;
    if (object->next)
        object->next->previous = object->previous;
    clb_unlock(device->mutex);
    object->release(object);
}
