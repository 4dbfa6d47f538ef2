# AMD's and Intel's GPUs, whose code is checked against the vendors' compilers and never run.
$(T)/test_vendors: $(call objects,tests/support/on_mock.c)

$(T)/against-comgr: $(call objects,tests/vendors/against_comgr.c) $(TOOL_OBJECTS) $(RUNTIME)
	@mkdir -p $(@D)
	$(link) -lcjson -lamd_comgr

.PHONY: vendors
SETUP_FOR_vendors := test suites
vendors: $(CLBAKE) $(HELPER_FILES) $(T)/against-comgr ## real kernels against AMD's and Intel's compilers; EVERY=N samples
	@tests/vendors/run.sh
