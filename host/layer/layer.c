// The entry points that a loader calls, and what all the layer's files share.
#include "layer/layer.h"

#include "layer/format/journal.h"

#include <CL/cl_layer.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
enum { ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

layer_state layer;

void note(const char *event, double seconds, double drivers_seconds, const char *text)
{
    if (layer.driver.settings.log && *text)
        fprintf(stderr, "clbake: %s: %s\n", event, text);
    // Opened each time, since a program may close descriptors that it does not know.
    int journal = layer.journal ? open(layer.journal, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (journal < 0)
        return;
    char line[1024];
    int length = snprintf(line, sizeof line, "%s %lld %lld %.*s", event, (long long)(1e6 * seconds),
                          (long long)(1e6 * drivers_seconds), (int)strcspn(text, "\n"), text);
    size_t size = (size_t)length < sizeof line ? (size_t)length : sizeof line - 1;
    line[size] = '\n';
    if (write(journal, line, size + 1) < 0)
        perror("clbake: cannot write to the journal");
    close(journal);
}

cl_int reply_bytes(reply to, const void *bytes, size_t size)
{
    if (to.value && to.capacity < size)
        return CL_INVALID_VALUE;
    if (to.value && size)
        memcpy(to.value, bytes, size);
    if (to.size)
        *to.size = size;
    return CL_SUCCESS;
}

cl_int reply_text(reply to, const char *text)
{
    return reply_bytes(to, text, strlen(text) + 1);
}

const char *adopt_text(char *text)
{
    const char *copy = format("%s", text ? text : "");
    free(text);
    return copy;
}

// The program may change its working folder later.
static const char *path_setting(const char *name)
{
    const char *path = clb_setting(name), *folder = getcwd(allocate(CLB_PATH_SIZE), CLB_PATH_SIZE);
    return !path ? NULL : *path == '/' || !folder ? format("%s", path) : format("%s/%s", folder, path);
}

static void read_settings(void)
{
    const char *pack_path = path_setting(PACK_VARIABLE);
    layer.driver = (clb_driver){&layer.next, clb_settings_from_environment()};
    layer.journal = path_setting(JOURNAL_VARIABLE);
    layer.recording = path_setting(RECORDING_VARIABLE);
    layer.serving = pack_path && !layer.recording;
    const char *problem = layer.serving ? pack_open(&layer.pack, pack_path) : NULL;
    note(EVENT_START, 0, 0, problem ? format("%s %s", pack_path, problem) : "");
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info query, size_t capacity, void *value, size_t *size)
{
    reply to = {capacity, value, size};
    switch (query) {
    case CL_LAYER_API_VERSION: return REPLY(to, cl_layer_api_version, CL_LAYER_API_VERSION_100);
    case CL_LAYER_NAME: return reply_text(to, "clbake " CLBAKE_VERSION);
    default: return CL_INVALID_VALUE;
    }
}

// A loader passes the calls that a table leaves NULL to the next layer.
EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch *next, cl_uint *own_entries,
                                        const cl_icd_dispatch **own)
{
#define TABLE_ROW(result, name, parameters, arguments) .name = layer_##name,
    static const cl_icd_dispatch all_calls = {LAYER_CALLS(TABLE_ROW)}, no_calls = {0};
    static bool started;
    if (!next || !own_entries || !own)
        return CL_INVALID_VALUE;
    *own_entries = entries < ENTRIES ? entries : ENTRIES;
    *own = &no_calls;
    // It has one next layer, so it stands aside when it is listed twice, or a process has two loaders.
    if (__atomic_exchange_n(&started, true, __ATOMIC_ACQ_REL))
        return CL_SUCCESS;
    memcpy(&layer.next, next, *own_entries * sizeof(void *));
    read_settings();
    if (layer.recording || layer.serving)
        *own = &all_calls;
    return CL_SUCCESS;
}

// The Khronos loader's, from 2025. Debian 12's headers lack them.
EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *next,
                                                      cl_uint *own_entries, const cl_icd_dispatch **own,
                                                      const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(entries, next, own_entries, own);
}

// All that the layer holds belongs to some object of the program's, and goes with it.
EXPORTED cl_int CL_API_CALL clDeinitLayer(void)
{
    return CL_SUCCESS;
}
