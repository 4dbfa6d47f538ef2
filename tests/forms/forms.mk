# Random kernels: every fast form against the plain one.
.PHONY: random-forms
SETUP_FOR_random-forms := test

$(T)/random-forms: $(call objects,tests/forms/*.c tests/random/types.c tests/random/expressions.c) $(TOOL_OBJECTS) $(RUNTIME)
	@mkdir -p $(@D)
	$(link) -lcjson

test gpu-kit: $(T)/random-forms
random-forms: all $(T)/random-forms ## compare random kernels' fast forms with their plain ones; BATCHES=FIRST-LAST
	@tests/forms/run.sh $(DRIVERS)
