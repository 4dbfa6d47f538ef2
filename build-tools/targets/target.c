#include "targets/target.h"

#include <stdlib.h>
#include <string.h>

static const target_kind *const named_kinds[] = {&spirv_target, &spir_target, &ptx_target, &native_target,
                                                 &source_target};

bool target_parse(target *parsed, const char *name)
{
    *parsed = (target){.name = name};
    for (size_t i = 0; i < COUNT(named_kinds); i++)
        if (same(named_kinds[i]->name, name))
            parsed->kind = named_kinds[i];
    const char *digits = after(name, "sm_");
    if (digits && strlen(digits) >= 2 && strlen(digits) <= 3 && !digits[strspn(digits, "0123456789")]) {
        parsed->kind = &cubin_target;
        parsed->sm = (unsigned)strtoul(digits, NULL, 10);
    }
    return parsed->kind != NULL;
}

static clb_kernel_entry entry_of(const cJSON *kernel)
{
    clb_kernel_entry entry = {.name = json_text(kernel, "name"),
                              .omitted = json_text(json_get(kernel, "omitted"), "message"),
                              .facts = clb_facts_of_flags((uint32_t)json_number(kernel, "flags")),
                              .hints.local_bytes = (uint64_t)json_number(kernel, "local_bytes")};
    entry.facts.unproved = "";
    strings sides = split(json_text(kernel, "group_size"), ",");
    for (size_t d = 0; d < sides.count && d < 3; d++)
        entry.hints.required_size[d] = (uint32_t)strtoul(sides.items[d], NULL, 10);
    return entry;
}

making start_making(const request *asked, const branch *feeder, const target *wanted, const unit *compiled)
{
    const setting *shared = compiled->setting;
    const cJSON *kernels = json_get(compiled->report, "kernels"), *kernel;
    clb_image image = {
        .kind = wanted->kind->name,
        .variant = feeder->variant->name,
        .features = condition_text(compiled->when),
        .options = strings_join(shared->options->driver, " "),
        .driver = "",
        .architecture = "",
        .address_bits = shared->device ? shared->device->address_bits : 64,
        .little_endian = true,
        .opencl_from = compiled->when.from,
        .opencl_below = compiled->when.below,
        .kernels = allocate((size_t)cJSON_GetArraySize(kernels) * sizeof(clb_kernel_entry)),
    };
    cJSON_ArrayForEach (kernel, kernels)
        image.kernels[image.kernel_count++] = entry_of(kernel);
    return (making){asked, feeder, wanted, compiled, image, {0}};
}

void set_image_bytes(clb_image *image, buffer bytes)
{
    image->part = (clb_part){.size = bytes.size, .data = buffer_text(bytes)};
}
