#include "launch/device.h"

void clb_device_adopt(clbake_device *device, clb_owned *object, void (*release)(clb_owned *))
{
    clb_lock(device->mutex);
    *object = (clb_owned){NULL, device->owned, release};
    if (device->owned)
        device->owned->previous = object;
    device->owned = object;
    clb_unlock(device->mutex);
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

bool clb_device_release_match(clbake_device *device, void (*release)(clb_owned *),
                              bool (*matches)(const clb_owned *object, const void *key), const void *key)
{
    clb_lock(device->mutex);
    clb_owned *object = device->owned;
    while (object && !(object->release == release && matches(object, key)))
        object = object->next;
    clb_unlock(device->mutex);
    if (object)
        clb_device_release(device, object);
    return object != NULL;
}
