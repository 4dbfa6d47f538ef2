# Builds OpenCL kernels into a program. In a Makefile:
#
#   CLBAKE_KERNELS = kernels/saxpy.cl
#   include $(shell pkg-config --variable=makefile clbake)
#   app: app.c $(CLBAKE_OBJECTS)
#
# Each K.cl becomes K_cl.h, for the program to include, and K_cl.o. `make check-kernels` checks them all, and
# `make compile-commands` adds them to a compilation database.
# Objects that are compiled on their own need `app.o: $(CLBAKE_HEADERS)`.
# Set before the include:
#   CLBAKE_FLAGS, CLBAKE_FLAGS_K   options for `clbake build`, for all kernels and for K
#   CLBAKE_SOURCES_K               more .cl files to link with K.cl
#   CLBAKE_DIR                     the folder for what is generated (clbake-out)
#   CLBAKE_SPIRV_DIR               a folder that receives each K.spv (none)
#   CLBAKE_COMPILE_COMMANDS        the database (compile_commands.json)
# Needs GNU Make 4.3.

clbake_goal := $(.DEFAULT_GOAL)
clbake_prefix := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../..)

CLBAKE ?= $(clbake_prefix)/bin/clbake
CLBAKE_CPPFLAGS ?= -I$(clbake_prefix)/include
CLBAKE_LDLIBS ?= $(clbake_prefix)/lib/libclbake.a -ldl -pthread
CLBAKE_DIR ?= clbake-out
CLBAKE_COMPILE_COMMANDS ?= compile_commands.json

clbake_name = $(basename $(notdir $1))
clbake_names := $(call clbake_name,$(CLBAKE_KERNELS))
ifneq ($(words $(clbake_names)),$(words $(sort $(clbake_names))))
$(error two of CLBAKE_KERNELS have the same file name, and would generate the same header)
endif
CLBAKE_HEADERS := $(clbake_names:%=$(CLBAKE_DIR)/%_cl.h)
CLBAKE_OBJECTS := $(clbake_names:%=$(CLBAKE_DIR)/%_cl.o)

# Only `override` adds to a value from the command line, but after it Make would ignore the Makefile's own `+=`.
clbake_append = $(eval $(if $(filter command override,$(origin $1)),override) $1 += $2)
$(call clbake_append,CPPFLAGS,$$(CLBAKE_CPPFLAGS) -I$$(CLBAKE_DIR))
$(call clbake_append,LDLIBS,$$(CLBAKE_LDLIBS))

# A package keeps its files' old dates, so an upgrade is seen by any change in them.
clbake_installed := $(wildcard $(addprefix $(clbake_prefix)/,lib/clbake/clbake lib/clbake/helpers/* lib/libclbake.a include/clbake.h))
clbake_stamp := $(if $(clbake_installed),$(shell stat -L -c '%s %Y' $(clbake_installed) | cksum))

# `+` lends a recipe the jobserver, but would also run it under -n, -q and -t.
clbake_shared := $(if $(strip $(foreach flag,n q t,$(findstring $(flag),$(firstword -$(MAKEFLAGS))))),,+)

# $1 is K.cl and $2 is K.
clbake_inputs = $1 $(CLBAKE_SOURCES_$2) $(CLBAKE_FLAGS) $(CLBAKE_FLAGS_$2)
clbake_spirv = $(if $(CLBAKE_SPIRV_DIR),$(CLBAKE_SPIRV_DIR)/$2.spv)
clbake_differ = $(subst |$(strip $1)|,,|$(strip $2)|)

# K.options is rewritten only when the options or clbake change, and so rebuilds the bundle then.
define clbake_rules
$(CLBAKE_DIR)/$2.options: $(if $(call clbake_differ,$(file <$(CLBAKE_DIR)/$2.options),$(clbake_inputs) $(clbake_stamp)),clbake-force) | $(CLBAKE_DIR)
	@printf '%s\n' '$$(subst ','\'',$$(call clbake_inputs,$1,$2)) $(clbake_stamp)' >$$@
$(CLBAKE_DIR)/$2.clb $(clbake_spirv) &: $1 $(CLBAKE_SOURCES_$2) $(CLBAKE_DIR)/$2.options $(CLBAKE) $(CLBAKE_PREREQUISITES)
	$(clbake_shared)$(CLBAKE) build $$(call clbake_inputs,$1,$2) -MD -o $(CLBAKE_DIR)/$2.clb $(addprefix --save-spirv ,$(clbake_spirv))
$(CLBAKE_DIR)/$2_cl.c $(CLBAKE_DIR)/$2_cl.h &: $(CLBAKE_DIR)/$2.clb
	$(CLBAKE) embed $$< -o $(CLBAKE_DIR)/$2_cl
$(CLBAKE_DIR)/$2_cl.o: $(CLBAKE_DIR)/$2_cl.c
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) -c $$< -o $$@
endef
$(foreach kernel,$(CLBAKE_KERNELS),$(eval $(call clbake_rules,$(kernel),$(call clbake_name,$(kernel)))))

$(CLBAKE_DIR):
	@mkdir -p $@

.PHONY: check-kernels compile-commands clbake-force
check-kernels: $(CLBAKE) $(CLBAKE_PREREQUISITES)
	$(clbake_shared)@failed=0; $(foreach kernel,$(CLBAKE_KERNELS),$(CLBAKE) check $(call clbake_inputs,$(kernel),$(call clbake_name,$(kernel))) || failed=1;) \
	    exit $$failed

compile-commands: $(CLBAKE) $(CLBAKE_PREREQUISITES)
	@$(foreach kernel,$(CLBAKE_KERNELS),$(CLBAKE) compile-commands $(call clbake_inputs,$(kernel),$(call clbake_name,$(kernel))) \
	    -o $(CLBAKE_COMPILE_COMMANDS) &&) true

-include $(clbake_names:%=$(CLBAKE_DIR)/%.d)
.DEFAULT_GOAL := $(clbake_goal)
