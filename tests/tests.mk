# The tests and the linters.
.PHONY: test matrix conformance conformance-programs darktable-bundles fuzz fuzzers lint format gpu-kit

SETUP_FOR_test := test remote
SETUP_FOR_matrix := windows test remote
SETUP_FOR_conformance := test suites
SETUP_FOR_gpu-kit := test suites bench
SETUP_FOR_lint := test lint windows bench
DRIVERS ?= pocl3 pocl7 intel nvidia

T := $(BUILD)/tests
TEST_FLAGS := $(TOOL_FLAGS) -I$(T) -DCL_USE_DEPRECATED_OPENCL_1_2_APIS
$(BUILD)/obj/tests/%.o: private LOCAL_FLAGS := $(TEST_FLAGS)

$(T)/modern.clb: KERNEL_FLAGS := -cl-std=CL3.0 -w
$(T)/%.clb: tests/device/%.cl $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< $(KERNEL_FLAGS) -o $@
$(T)/%.clb: tests/conformance/%.cl tests/conformance/math_functions.h $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< --target spirv,spir,ptx -o $@
$(BUILD)/%_cl.c $(BUILD)/%_cl.h: $(BUILD)/%.clb
	$(CLBAKE) embed $< -o $(BUILD)/$*_cl
$(BUILD)/%_cl.o: $(BUILD)/%_cl.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
.PRECIOUS: $(T)/%.clb $(BUILD)/bench/%.clb $(BUILD)/%_cl.c $(BUILD)/%_cl.h

UNIT_TESTS := $(patsubst tests/unit/%.c,$(T)/%,$(wildcard tests/unit/*.c))
DEVICE_TESTS := $(T)/test_language $(T)/test_launches $(T)/test_groups $(T)/test_buffers $(T)/test_forms
AGREEMENT_TESTS := $(T)/test_builtins $(T)/test_images $(T)/test_filters
TEST_HEADERS := $(T)/language_cl.h $(T)/modern_cl.h $(T)/launches_cl.h $(T)/groups_cl.h $(T)/buffers_cl.h $(T)/forms_cl.h
$(call objects,tests/device/*.c): | $(TEST_HEADERS)
$(T)/test_language: $(T)/language_cl.o $(T)/modern_cl.o
$(T)/test_launches $(T)/test_groups $(T)/test_buffers $(T)/test_forms: $(T)/test_%: $(T)/%_cl.o
$(T)/test_choice $(T)/test_cache $(T)/test_modules $(T)/test_devices: $(call objects,tests/support/on_mock.c)
$(UNIT_TESTS): $(T)/%: $(BUILD)/obj/tests/unit/%.o
$(DEVICE_TESTS): $(T)/%: $(BUILD)/obj/tests/device/%.o $(call objects,tests/support/on_device.c)
$(AGREEMENT_TESTS): $(T)/%: $(BUILD)/obj/tests/conformance/%.o $(call objects,tests/support/on_device.c)
$(T)/run-kernel: $(call objects,tests/support/run_kernel.c)
$(T)/build-online: $(call objects,tests/conformance/build_online.c)
$(UNIT_TESTS) $(AGREEMENT_TESTS) $(T)/build-online: $(TOOL_OBJECTS)
$(UNIT_TESTS) $(DEVICE_TESTS) $(AGREEMENT_TESTS) $(T)/run-kernel $(T)/build-online: $(RUNTIME)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(filter %.o,$^) $(RUNTIME) $(LDLIBS) -lcjson -lcmocka -lOpenCL -o $@

$(T)/mock_icd.so: tests/support/mock_icd.c tests/support/mock_icd.h
$(T)/mock_icd.so: | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(CC) -Ihost/runtime/include -Ihost/runtime $(TEST_FLAGS) -DCL_TARGET_OPENCL_VERSION=300 $(CFLAGS) -fPIC -shared -Wl,-Bsymbolic $(filter-out %.h,$^) -o $@

test: all $(UNIT_TESTS) $(DEVICE_TESTS) $(T)/run-kernel $(T)/mock_icd.so ## the unit, device and command-line tests
	@tests/run.sh $(DRIVERS) oclgrind

matrix: all $(if $(FROM_ARCHIVE),$(ARCHIVE)) ## run the examples on each target; TARGETS= names some; FROM_ARCHIVE=1
	@if command -v $(MINGW)-gcc >/dev/null; then $(MAKE) -s --no-print-directory windows; fi
	@tests/matrix/$(if $(FROM_ARCHIVE),from-archive.sh $(ARCHIVE),run.sh) $(TARGETS)

DARKTABLE := $(DEPS)/darktable/usr/share/darktable/kernels
$(BUILD)/darktable/%.clb: $(DARKTABLE)/%.cl $(CLBAKE) $(HELPER_FILES)
	@$(CLBAKE) build $< -w --target spirv,spir,ptx -o $@ --save-spirv $(@:.clb=.spv)
darktable-bundles: $(patsubst $(DARKTABLE)/%.cl,$(BUILD)/darktable/%.clb,$(wildcard $(DARKTABLE)/*.cl))

# darktable's files are listed by a second make, since `setup` may only just have fetched them.
conformance-programs: all $(T)/build-online $(AGREEMENT_TESTS) $(T)/builtins.clb $(T)/images.clb
	@$(MAKE) -s --no-print-directory darktable-bundles

conformance: conformance-programs ## real kernels and builtins against each driver's own compiler; EVERY=N samples
	@tests/conformance/run.sh $(DRIVERS)

gpu-kit: $(ARCHIVE) conformance-programs bench-programs $(DEVICE_TESTS) ## pack the tests and benchmarks for a GPU host
	@tests/gpu-kit.sh $(ARCHIVE)

FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))
$(FUZZERS): $(BUILD)/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(TOOL_OBJECTS) $(RUNTIME)
	@mkdir -p $(@D)
	$(link) -lcjson -fsanitize=fuzzer
fuzzers: $(FUZZERS)
fuzz: ## fuzz each parser under ASan and UBSan, for SECONDS_EACH=600
	@$(MAKE) -s --no-print-directory BUILD=build-fuzz CC=clang-$(LLVM) SANITIZE=address,undefined,fuzzer-no-link fuzzers
	@BUILD=build-fuzz tests/fuzz/run.sh

lint: $(CLBAKE_HEADERS) $(TEST_HEADERS) $(BUILD)/bench/unguarded_cl.h $(BUILD)/bench/calls_cl.h $(BUILD)/bench/vadd4_cl.h ## run the linters
	@tests/lint.sh $(filter-out -M%,$(CPPFLAGS)) $(TEST_FLAGS) $(CLANG_HEADERS_FLAG) -I$(BUILD)/bench -std=c11

format: ## format the C sources
	@tests/lint.sh --format
