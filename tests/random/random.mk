# Random kernels: every image against the majority of the drivers' own builds.
.PHONY: random
SETUP_FOR_random := test

$(T)/random-kernels: $(call objects,tests/random/*.c) $(TOOL_OBJECTS) $(RUNTIME)
	@mkdir -p $(@D)
	$(link) -lcjson

gpu-kit: $(T)/random-kernels
random: all $(T)/random-kernels ## compare random kernels' images with their source; SEEDS=FIRST-LAST, FUNCTIONS=N in each
	@tests/random/run.sh $(DRIVERS)
