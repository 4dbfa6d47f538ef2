# Builds the examples in the current folder as another project would, with the clbake under PREFIX=.
checkout := $(dir $(lastword $(MAKEFILE_LIST)))../..
EXAMPLES := $(patsubst $(checkout)/host/%/main.c,%,$(wildcard $(checkout)/host/*/main.c))
CFLAGS := -O2 -std=c11
LDLIBS := -lm
CLBAKE_KERNELS := $(wildcard $(checkout)/kernels/*.cl)
include $(PREFIX)/share/clbake/clbake.mk

.PHONY: all
all: $(EXAMPLES)

.SECONDEXPANSION:
$(EXAMPLES): %: $$(wildcard $(checkout)/host/$$*/*.c) $(CLBAKE_DIR)/%_cl.o
	$(CC) $(CPPFLAGS) $(CFLAGS) $^ $(LDLIBS) -o $@
