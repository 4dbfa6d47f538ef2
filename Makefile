# `make help` lists the targets.
LLVM ?= 15
BUILD ?= build
DEPS ?= .deps
export BUILD DEPS LLVM
ifdef DEVICE
export CLBAKE_DEVICE := $(DEVICE)
endif
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all setup run clean help

EXAMPLES := vadd reduce matmul wave cg

all: $(BUILD)/clbake $(BUILD)/libclbake.a $(EXAMPLES:%=$(BUILD)/%) ## the command, the library and the examples

include build-tools/make/toolchain.mk build-tools/make/layer.mk

CLBAKE := $(BUILD)/clbake
CLBAKE_PREREQUISITES := $(HELPER_FILES)
CLBAKE_CPPFLAGS := -Ihost/runtime/include -Ihost/runtime
CLBAKE_LDLIBS := -ldl -pthread -lm
CLBAKE_DIR := $(BUILD)/kernels
CLBAKE_SPIRV_DIR := $(if $(filter build,$(BUILD)),spirv,$(BUILD)/spirv)
CLBAKE_KERNELS := $(wildcard kernels/*.cl)
include build-tools/clbake.mk

all: $(CLBAKE_HEADERS) $(CLBAKE_KERNELS:kernels/%.cl=$(CLBAKE_SPIRV_DIR)/%.spv)

define example_rules
$(BUILD)/$1: $(call objects,host/$1/*.c) $(CLBAKE_DIR)/$1_cl.o $(BUILD)/libclbake.a
	$$(link)
$(call objects,host/$1/*.c): | $(CLBAKE_DIR)/$1_cl.h
endef
$(foreach example,$(EXAMPLES),$(eval $(call example_rules,$(example))))

# `make setup test` also installs what the tests need, and so for the other goals.
setup: ## install what is missing for the other goals on the command line
	@build-tools/setup.sh build $(foreach goal,$(MAKECMDGOALS),$(SETUP_FOR_$(goal)))
ifneq ($(filter setup,$(MAKECMDGOALS)),)
$(BUILD)/prerequisites: setup
endif

run: all ## run vadd; ARGS= are its arguments, and DEVICE= picks the device
	@DEPS=$(DEPS) build-tools/with-drivers.sh $(BUILD)/vadd $(ARGS)

clean: ## remove all that was built
	rm -rf $(BUILD) spirv/*.spv

help: ## list the targets
	@{ grep -h '^[a-z-]*:.*## ' $(MAKEFILE_LIST); echo 'check-kernels: ## check every kernel'; \
	    echo 'compile-commands: ## list the kernels for clangd'; } | sort | \
	    awk -F ':.*## ' '{ printf "  make %-17s %s\n", $$1, $$2 }'
	@echo "  LLVM=15 or 19 picks the toolchain, and BUILD= the folder."

include build-tools/make/install.mk build-tools/make/archive.mk tests/tests.mk bench/bench.mk $(wildcard tests/*/*.mk)
