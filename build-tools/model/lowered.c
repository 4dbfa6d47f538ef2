#include "model/lowered.h"

static const clb_field output_fields[] = {
    CLB_FIELD(CLB_TEXT, named_output, name),
    CLB_FIELD(CLB_PART, named_output, bytes),
    {0},
};

const clb_field lowered_module_fields[] = {
    CLB_RECORD_FIELD(lowered_module, record, clb_module_fields),
    LIST_FIELD(lowered_module, outputs, output_fields),
    {0},
};

const clb_field lowered_slice_fields[] = {
    LIST_FIELD(lowered_slice, errors, diagnostic_fields),
    LIST_FIELD(lowered_slice, remarks, diagnostic_fields),
    LIST_FIELD(lowered_slice, omitted, kernel_report_fields),
    LIST_FIELD(lowered_slice, modules, lowered_module_fields),
    {0},
};

const clb_field join_input_fields[] = {LIST_FIELD(join_input, outputs, part_fields), {0}};

buffer output_named(const lowered_module *module, const char *name)
{
    buffer found = {0};
    FOR_EACH (output, module->outputs)
        if (same(output->name, name))
            found = bytes_in(output->bytes);
    return found;
}
