#include "model/description.h"

static const clb_field inclusion_fields[] = {
    CLB_FIELD(CLB_TEXT, inclusion, from),
    CLB_FIELD(CLB_TEXT, inclusion, file),
    CLB_FIELD(CLB_U32, inclusion, start),
    CLB_FIELD(CLB_U32, inclusion, end),
    CLB_FIELD(CLB_U32, inclusion, line),
    CLB_FIELD(CLB_U32, inclusion, once),
    {0},
};

const clb_field description_fields[] = {
    CLB_RECORD_FIELD(description, functions, clb_variant_fields),
    LIST_FIELD(description, places, place_fields),
    LIST_FIELD(description, inclusions, inclusion_fields),
    LIST_FIELD(description, headers, text_fields),
    LIST_FIELD(description, defined, text_fields),
    LIST_FIELD(description, declared, text_fields),
    LIST_FIELD(description, inlined, text_fields),
    CLB_FIELD(CLB_U64, description, tested),
    CLB_FIELD(CLB_U32, description, tests_version),
    CLB_FIELD(CLB_U32, description, tests_drivers_macro),
    {0},
};

const clb_field complaints_fields[] = {
    LIST_FIELD(complaints, diagnostics, diagnostic_fields),
    CLB_FIELD(CLB_U32, complaints, refuses),
    CLB_FIELD(CLB_U32, complaints, warned),
    {0},
};
