# An ordinary OpenCL program, for the layer to record and serve.
$(T)/layer-client: $(call objects,tests/layer/client.c)
	@mkdir -p $(@D)
	$(link) -lOpenCL
test conformance-programs: $(T)/layer-client
