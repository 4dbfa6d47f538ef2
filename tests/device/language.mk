# Kernels that some compiler or driver gets wrong, with their values.
VALUES_FLAGS := -w --variant plain: --variant modern:-cl-std=CL3.0
$(T)/language_values.clb: KERNEL_FLAGS := $(VALUES_FLAGS)
$(T)/test_language_values: $(call objects,tests/device/test_language_values.c tests/support/on_device.c) $(RUNTIME) | $(T)/language_values.clb
	$(link) -lcmocka -lOpenCL
test gpu-kit: $(T)/test_language_values
