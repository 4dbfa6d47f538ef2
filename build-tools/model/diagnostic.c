#include "model/diagnostic.h"

const clb_field place_fields[] = {
    CLB_FIELD(CLB_TEXT, place, file),
    CLB_FIELD(CLB_U32, place, line),
    CLB_FIELD(CLB_U32, place, column),
    {0},
};

const clb_field diagnostic_fields[] = {
    CLB_FIELD(CLB_TEXT, diagnostic, severity),        CLB_RECORD_FIELD(diagnostic, where, place_fields),
    CLB_FIELD(CLB_TEXT, diagnostic, message),         CLB_FIELD(CLB_TEXT, diagnostic, symbol),
    LIST_FIELD(diagnostic, notes, diagnostic_fields), {0},
};
