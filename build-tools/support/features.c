#include "support/features.h"

#include <string.h>

const feature_info feature_table[FEATURE_COUNT] = {
    [FP64] = {.macros = {"cl_khr_fp64", "__opencl_c_fp64"}},
    [FP16] = {.macros = {"cl_khr_fp16"}},
    [IMAGES] = {.macros = {"__opencl_c_images", "__IMAGE_SUPPORT__"}},
    [IMAGE_3D_WRITES] = {{"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"}, .needs = ONLY(IMAGES)},
    [READ_WRITE_IMAGES] = {{"__opencl_c_read_write_images"}, .needs = ONLY(IMAGES)},
    [DEPTH_IMAGES] = {{"cl_khr_depth_images"}, .needs = ONLY(IMAGES)},
    [MSAA_IMAGES] = {{"cl_khr_gl_msaa_sharing"}, .needs = ONLY(IMAGES)},
    [MIPMAP_IMAGES] = {{"cl_khr_mipmap_image"}, {"get_image_num_mip_levels"}, ONLY(IMAGES)},
    [MIPMAP_WRITES] = {{"cl_khr_mipmap_image_writes"}, .needs = ONLY(MIPMAP_IMAGES)},
    [INT64_ATOMICS] = {.macros = {"cl_khr_int64_base_atomics"}},
    [INT64_EXTENDED_ATOMICS] = {{"cl_khr_int64_extended_atomics"}, .needs = ONLY(INT64_ATOMICS)},
    [GENERIC_POINTERS] = {{"__opencl_c_generic_address_space"}, {"__to_", "get_fence"}, 0},
    [PROGRAM_VARIABLES] = {.macros = {"__opencl_c_program_scope_global_variables"}},
    [ACQUIRE_RELEASE] = {.macros = {"__opencl_c_atomic_order_acq_rel"}},
    [SEQUENTIAL_ORDER] = {.macros = {"__opencl_c_atomic_order_seq_cst"}},
    [DEVICE_SCOPE] = {.macros = {"__opencl_c_atomic_scope_device"}},
    [ALL_DEVICES_SCOPE] = {.macros = {"__opencl_c_atomic_scope_all_devices"}},
    [FLOAT_ATOMICS] = {.macros = {"cl_ext_float_atomics"}},
    [FP16_GLOBAL_ADD] = {{"__opencl_c_ext_fp16_global_atomic_add"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP16)},
    [FP16_LOCAL_ADD] = {{"__opencl_c_ext_fp16_local_atomic_add"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP16)},
    [FP16_GLOBAL_MIN_MAX] = {{"__opencl_c_ext_fp16_global_atomic_min_max"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP16)},
    [FP16_LOCAL_MIN_MAX] = {{"__opencl_c_ext_fp16_local_atomic_min_max"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP16)},
    [FP16_GLOBAL_LOAD_STORE] = {{"__opencl_c_ext_fp16_global_atomic_load_store"},
                                .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP16)},
    [FP16_LOCAL_LOAD_STORE] = {{"__opencl_c_ext_fp16_local_atomic_load_store"},
                               .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP16)},
    [FP32_GLOBAL_ADD] = {{"__opencl_c_ext_fp32_global_atomic_add"}, .needs = ONLY(FLOAT_ATOMICS)},
    [FP32_LOCAL_ADD] = {{"__opencl_c_ext_fp32_local_atomic_add"}, .needs = ONLY(FLOAT_ATOMICS)},
    [FP32_GLOBAL_MIN_MAX] = {{"__opencl_c_ext_fp32_global_atomic_min_max"}, .needs = ONLY(FLOAT_ATOMICS)},
    [FP32_LOCAL_MIN_MAX] = {{"__opencl_c_ext_fp32_local_atomic_min_max"}, .needs = ONLY(FLOAT_ATOMICS)},
    [FP64_GLOBAL_ADD] = {{"__opencl_c_ext_fp64_global_atomic_add"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP64)},
    [FP64_LOCAL_ADD] = {{"__opencl_c_ext_fp64_local_atomic_add"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP64)},
    [FP64_GLOBAL_MIN_MAX] = {{"__opencl_c_ext_fp64_global_atomic_min_max"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP64)},
    [FP64_LOCAL_MIN_MAX] = {{"__opencl_c_ext_fp64_local_atomic_min_max"}, .needs = ONLY(FLOAT_ATOMICS) | ONLY(FP64)},
    [COLLECTIVES] = {{"__opencl_c_work_group_collective_functions"},
                     {"work_group_all", "work_group_any", "work_group_broadcast", "work_group_reduce",
                      "work_group_scan"},
                     0},
    [PIPES] = {{"__opencl_c_pipes"},
               {"__read_pipe", "__write_pipe", "__reserve_", "__get_pipe"},
               ONLY(GENERIC_POINTERS)},
    [DEVICE_ENQUEUE] = {{"__opencl_c_device_enqueue"},
                        {"__enqueue_kernel", "get_default_queue", "enqueue_marker"},
                        ONLY(GENERIC_POINTERS) | ONLY(PROGRAM_VARIABLES)},
    [SUB_GROUPS] = {{"__opencl_c_subgroups", "cl_khr_subgroups"},
                    {"sub_group_", "get_sub_group_", "get_max_sub_group_", "get_num_sub_groups",
                     "get_enqueued_num_sub_"},
                    0},
    [SUB_GROUP_TYPES] = {{"cl_khr_subgroup_extended_types"}, .needs = ONLY(SUB_GROUPS)},
    [SUB_GROUP_VOTE] = {{"cl_khr_subgroup_non_uniform_vote"},
                        {"sub_group_elect", "sub_group_non_uniform_a"},
                        ONLY(SUB_GROUPS)},
    [SUB_GROUP_BALLOT] = {{"cl_khr_subgroup_ballot"},
                          {"sub_group_ballot", "sub_group_inverse_ballot", "sub_group_non_uniform_broadcast",
                           "sub_group_broadcast_first"},
                          ONLY(SUB_GROUPS)},
    [SUB_GROUP_ARITHMETIC] = {{"cl_khr_subgroup_non_uniform_arithmetic"},
                              {"sub_group_non_uniform_reduce", "sub_group_non_uniform_scan"},
                              ONLY(SUB_GROUPS)},
    [SUB_GROUP_SHUFFLE] = {{"cl_khr_subgroup_shuffle"}, {"sub_group_shuffle"}, ONLY(SUB_GROUPS)},
    [SUB_GROUP_RELATIVE] = {{"cl_khr_subgroup_shuffle_relative"},
                            {"sub_group_shuffle_up", "sub_group_shuffle_down"},
                            ONLY(SUB_GROUPS)},
    [SUB_GROUP_CLUSTERS] = {{"cl_khr_subgroup_clustered_reduce"}, {"sub_group_clustered_reduce"}, ONLY(SUB_GROUPS)},
    [SUB_GROUP_ROTATE] = {{"cl_khr_subgroup_rotate"},
                          {"sub_group_rotate", "sub_group_clustered_rotate"},
                          ONLY(SUB_GROUPS)},
    [BIT_OPERATIONS] = {{"cl_khr_extended_bit_ops"}, {"bitfield_", "bit_reverse"}, 0},
    [DOT_PRODUCT] = {{"cl_khr_integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit",
                      "__opencl_c_integer_dot_product_input_4x8bit_packed"},
                     {"dot_4x8packed", "dot_acc_sat"},
                     0},
};

feature_set feature_of_macro(const char *macro)
{
    for (feature f = 0; f < FEATURE_COUNT; f++)
        for (const char *const *name = feature_table[f].macros; *name; name++)
            if (same(*name, macro))
                return ONLY(f);
    return 0;
}

feature_set feature_of_builtin(const char *name)
{
    feature_set best = 0;
    size_t longest = 0;
    for (feature f = 0; f < FEATURE_COUNT; f++)
        for (const char *const *start = feature_table[f].builtins; *start; start++)
            if (after(name, *start) && strlen(*start) > longest) {
                longest = strlen(*start);
                best = ONLY(f);
            }
    return best;
}

feature_set with_dependents(feature_set features)
{
    // A feature stands after all that it needs, so one pass is enough.
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if (feature_table[f].needs & features)
            features |= ONLY(f);
    return features;
}

strings feature_names(feature_set features)
{
    strings names = {0};
    for (feature f = 0; f < FEATURE_COUNT; f++)
        if (features & ONLY(f))
            PUSH(&names, feature_table[f].macros[0]);
    return names;
}
