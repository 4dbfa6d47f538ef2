# Programs of the conformance suites.
$(BUILD)/obj/tests/conformance/every_builtin.o: private LOCAL_FLAGS = $(TEST_FLAGS) $(CLANG_HEADERS_FLAG)
$(T)/every-builtin: $(call objects,tests/conformance/every_builtin.c) $(TOOL_OBJECTS) $(RUNTIME)
	@mkdir -p $(@D)
	$(link) -lcjson -L$(LLVM_ROOT)/lib -lclang

$(T)/test_packages: $(call objects,tests/conformance/test_packages.c tests/support/on_device.c) $(TOOL_OBJECTS) $(RUNTIME)
	@mkdir -p $(@D)
	$(link) -lcjson -lcmocka -lOpenCL -lm

conformance-programs: $(T)/every-builtin $(T)/test_packages
