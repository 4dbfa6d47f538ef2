# Kernels that some compiler or driver gets wrong, with their values; and NVIDIA's sub-groups.
LANGUAGE_TESTS := $(T)/test_language_values $(T)/test_language_sub_groups
$(T)/language_values.clb: KERNEL_FLAGS := -w --variant plain: --variant modern:-cl-std=CL3.0 \
    --require cl_khr_fp64 --require cl_khr_int64_extended_atomics
$(T)/language_atomics.clb: KERNEL_FLAGS := -w -cl-std=CL3.0 --require cl_khr_fp64 \
    $(foreach part,32_global 32_local 64_global 64_local,$(patsubst %,--require __opencl_c_ext_fp$(part)_atomic_%,add min_max))
$(T)/test_language_values: | $(T)/language_atomics.clb
$(T)/language_sub_groups.clb: KERNEL_FLAGS := -w -cl-std=CL3.0 --target ptx --require cl_khr_fp16
$(T)/language_sub_groups.clb: tests/device/language_sub_groups.h
$(LANGUAGE_TESTS): $(T)/test_%: $(BUILD)/obj/tests/device/test_%.o $(call objects,tests/support/on_device.c) $(RUNTIME) | $(T)/%.clb
	$(link) -lcmocka -lOpenCL
test gpu-kit: $(LANGUAGE_TESTS)
