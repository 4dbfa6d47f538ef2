#include "driver/driver.h"

static void copy_setting(char *text, size_t capacity, const char *name)
{
    const char *value = clb_setting(name);
    snprintf(text, capacity, "%s", value ? value : "");
}

clb_settings clb_settings_from_environment(void)
{
    clb_settings settings = {.log = clb_setting_on("CLBAKE_LOG"),
                             .profile = clb_setting_on("CLBAKE_PROFILE"),
                             .cache = clb_cache_from_environment()};
    copy_setting(settings.device, sizeof settings.device, "CLBAKE_DEVICE");
    copy_setting(settings.image, sizeof settings.image, "CLBAKE_IMAGE");
    copy_setting(settings.forms, sizeof settings.forms, "CLBAKE_FORMS");
    return settings;
}

bool clb_driver_open(clb_driver *driver, clbake_error *err)
{
    *driver = (clb_driver){clb_system_opencl(err), clb_settings_from_environment()};
    return driver->cl != NULL;
}
