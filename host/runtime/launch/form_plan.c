#include "launch/form_plan.h"

#include <string.h>

// Groups shrink until each compute unit has a few. Past a warp, they shrink only to give its schedulers one each.
enum { WARP = 32, SMALLEST_GROUP = 8, GROUPS_FOR_EACH_UNIT = 2, WARPS_FOR_EACH_UNIT = 4 };

clb_operand clb_value_operand(const void *bytes, size_t size)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } raw = {.u64 = 0};
    if (!bytes || size > sizeof raw)
        return (clb_operand){.value = 1};
    memcpy(&raw, bytes, size);
    return (clb_operand){.value = size == 1 ? raw.u8 : size == 2 ? raw.u16 : size == 4 ? raw.u32 : raw.u64};
}

static bool overlap(const clb_operand *a, const clb_operand *b)
{
    return b->kind == CLB_KNOWN_MEMORY && a->owner == b->owner && a->value < b->value + b->size &&
           b->value < a->value + a->size;
}

static const char *operand_objection(const clb_form *form, const clb_operand *operands, unsigned count, unsigned index)
{
    const clb_operand *operand = &operands[index];
    bool is_memory = operand->kind == CLB_KNOWN_MEMORY;
    if (operand->kind == CLB_UNKNOWN_MEMORY)
        return "the extent of a buffer is not known";
    if (is_memory && operand->size > CLB_FORM_LIMIT)
        return "a buffer has over 2 GiB";
    if ((form->multiples >> index & 1) && operand->value % (is_memory ? CLB_FORM_ALIGNMENT : CLB_FORM_MULTIPLE))
        return is_memory ? "a buffer is not aligned to 16 bytes" : "a length is not a multiple of 4";
    for (unsigned other = 0; is_memory && (form->written >> index & 1) && other < count; other++)
        if (other != index && overlap(operand, &operands[other]))
            return "a buffer that it writes overlaps another";
    return NULL;
}

const char *clb_form_objection(const clb_form *form, const clb_items *items, const clb_operand *operands,
                               unsigned count)
{
    // Threads past the range's end have ids too, up to a group of tiles further.
    const uint64_t last_id = CLB_FORM_LIMIT - ((uint64_t)1 << 21);
    for (unsigned d = 0; d < 3; d++) {
        if (items->offset[d] > last_id || items->size[d] > last_id - items->offset[d])
            return "the range is too large";
        uint64_t multiples = form->multiples >> (count + d);
        if (((multiples & 1) && items->offset[d] % CLB_FORM_MULTIPLE) ||
            ((multiples >> 3 & 1) && items->size[d] % CLB_FORM_MULTIPLE))
            return "the range is not a multiple of 4";
    }
    const char *objection = NULL;
    for (unsigned i = 0; !objection && i < count; i++)
        objection = operand_objection(form, operands, count, i);
    return objection;
}

static size_t tiles_on_side(const clb_items *items, unsigned dimension, size_t side)
{
    return (items->offset[dimension] % side + items->size[dimension] + side - 1) / side;
}

static void count_threads(size_t threads[3], const clb_form *form, const clb_items *items)
{
    threads[0] = tiles_on_side(items, form->along, form->items_along);
    threads[1] = tiles_on_side(items, form->across, form->items_across);
    threads[2] = items->size[3 - form->along - form->across];
}

static double product(const size_t sides[3])
{
    return (double)sides[0] * (double)sides[1] * (double)sides[2];
}

bool clb_form_suits(const clb_form *form, const clb_items *items, unsigned compute_units)
{
    // In a tile that the range cuts, lanes idle or run one by one.
    enum { FEWEST_ROWS_OF_TILES = 4 };
    double threads = product(items->size) / (form->items_along * form->items_across);
    return items->size[form->along] >= form->shortest_row &&
           (items->size[form->across] % form->items_across == 0 ||
            items->size[form->across] >= (size_t)FEWEST_ROWS_OF_TILES * form->items_across) &&
           threads >= (double)form->fewest_threads * compute_units &&
           (!form->most_threads || threads <= (double)form->most_threads * compute_units);
}

static double count_groups(const size_t threads[3], const size_t group[3])
{
    return product(
        (size_t[3]){(threads[0] + group[0] - 1) / group[0], (threads[1] + group[1] - 1) / group[1], threads[2]});
}

static void halve_group(size_t group[3])
{
    size_t *side = &group[group[1] > 1 && (2 * group[1] >= group[0] || group[0] <= WARP)];
    *side = *side > 1 ? *side / 2 : 1;
}

static void fit_group(size_t group[3], const size_t threads[3], const clb_group_limits *limits, size_t smallest)
{
    // A side that the threads cannot fill gives its room to the other.
    for (int side = 1; side >= 0; side--)
        while (group[side] > 1 && group[side] / 2 >= threads[side]) {
            group[side] /= 2;
            group[!side] *= group[!side] < threads[!side] ? 2 : 1;
        }
    while (clb_volume(group) > 1 && (clb_volume(group) > limits->most_in_group || group[0] > limits->most_items[0] ||
                                     group[1] > limits->most_items[1]))
        halve_group(group);
    while (clb_volume(group) > smallest &&
           count_groups(threads, group) <
               (double)(clb_volume(group) > WARP ? GROUPS_FOR_EACH_UNIT : WARPS_FOR_EACH_UNIT) * limits->compute_units)
        halve_group(group);
}

void clb_form_plan(clb_plan *plan, const clb_form *form, const clb_items *items, const clb_group_limits *limits,
                   const size_t *group)
{
    *plan = (clb_plan){3, 1, {{.local = {form->group_along, form->group_across, 1}}}};
    struct clb_plan_part *whole = &plan->parts[0];
    count_threads(whole->global, form, items);
    if (!limits->required[0]) {
        bool takes_group = group && group[0] && group[1] && group[0] * group[1] <= clb_volume(whole->local);
        if (takes_group)
            memcpy(whole->local, group, 2 * sizeof *group);
        bool is_tiled = form->items_along * form->items_across > 1;
        fit_group(whole->local, whole->global, limits, takes_group ? SIZE_MAX : is_tiled ? WARP : SMALLEST_GROUP);
    }
    for (int d = 0; d < 2; d++)
        whole->global[d] += (whole->local[d] - whole->global[d] % whole->local[d]) % whole->local[d];
}
