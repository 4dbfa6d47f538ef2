#include "format/form.h"

const clb_field clb_form_fields[] = {
    CLB_FIELD(CLB_TEXT, clb_form, kernel),        CLB_FIELD(CLB_TEXT, clb_form, label),
    CLB_FIELD(CLB_U32, clb_form, along),          CLB_FIELD(CLB_U32, clb_form, across),
    CLB_FIELD(CLB_U32, clb_form, items_along),    CLB_FIELD(CLB_U32, clb_form, items_across),
    CLB_FIELD(CLB_U64, clb_form, written),        CLB_FIELD(CLB_U64, clb_form, multiples),
    CLB_FIELD(CLB_U32, clb_form, group_along),    CLB_FIELD(CLB_U32, clb_form, group_across),
    CLB_FIELD(CLB_U32, clb_form, fewest_threads), CLB_FIELD(CLB_U32, clb_form, most_threads),
    CLB_FIELD(CLB_U32, clb_form, shortest_row),   CLB_FIELD(CLB_U32, clb_form, work),
    CLB_FIELD(CLB_U64, clb_form, trips),          CLB_FIELD(CLB_U32, clb_form, driver_rounds),
    CLB_FIELD(CLB_U32, clb_form, sums_rows),      {0},
};

static bool is_tile_side(uint32_t side)
{
    enum { LONGEST_SIDE = 1024 };
    return side && side <= LONGEST_SIDE && !(side & (side - 1));
}

bool clb_form_is_sound(const clb_form *form)
{
    return form->along < 3 && form->across < 3 && form->along != form->across && is_tile_side(form->items_along) &&
           is_tile_side(form->items_across) && is_tile_side(form->group_along) && is_tile_side(form->group_across);
}
