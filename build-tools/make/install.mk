# Installing, the source archive, and the Windows build of the runtime.
.PHONY: install uninstall dist windows

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^\#define CLBAKE_VERSION "\(.*\)"/\1/p' host/runtime/include/clbake.h)
export PREFIX DESTDIR VERSION

INSTALLED := $(CLBAKE) $(HELPER_FILES) $(BUILD)/libclbake.a $(BUILD)/libclbake.so.1
install: $(INSTALLED) ## install under PREFIX= and DESTDIR=
	@build-tools/package/install.sh

uninstall: ## remove what install put there
	@build-tools/package/install.sh --remove

DISTRIBUTED := Makefile README.md CHANGELOG.md .clang-format .clang-tidy .gitignore .ci .github bench build-tools docs \
    host kernels spirv/.gitkeep tests
dist: ## write a source archive
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/clbake-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
	    --transform 's,^,clbake-$(VERSION)/,' $(DISTRIBUTED)

MINGW ?= x86_64-w64-mingw32
W := $(BUILD)/windows
WINDOWS_FLAGS := -std=c11 -O2 $(WARNINGS) $(if $(WERROR),-Werror) -MMD -MP -isystem $(W)/include -Ihost/runtime/include -Ihost/runtime -I$(CLBAKE_DIR)
windows_objects = $(patsubst %.c,$(BUILD)/obj/windows/%.o,$1)

# The cross-compiler must see these headers, and none of the system's others.
$(W)/include/xxhash.h: host/runtime/include/clbake.h | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	cp -r /usr/include/CL /usr/include/xxhash.h $< $(@D)
$(BUILD)/obj/windows/%.o: %.c | $(W)/include/xxhash.h
	@mkdir -p $(@D)
	$(MINGW)-gcc $(WINDOWS_FLAGS) -c $< -o $@
$(W)/libclbake.a: $(call windows_objects,$(RUNTIME_SOURCES) host/runtime/base/platform_windows.c)
	rm -f $@ && $(MINGW)-ar rcs $@ $^
VADD_FOR_WINDOWS := $(call windows_objects,$(wildcard host/vadd/*.c) $(CLBAKE_DIR)/vadd_cl.c)
$(VADD_FOR_WINDOWS): | $(CLBAKE_DIR)/vadd_cl.h
$(W)/vadd.exe: $(VADD_FOR_WINDOWS) $(W)/libclbake.a
	$(MINGW)-gcc $^ -o $@

windows: $(W)/vadd.exe ## cross-compile the runtime and vadd with MinGW-w64
SETUP_FOR_windows := windows
