# The loader layer, and the front that gives layers to a loader without them.

override CPPFLAGS += -Ihost -I$(BUILD)/generated

# The command and the layer share the formats and the reading of sources. The layer borrows the tools' text and records.
LAYER_SHARED := host/layer/format/*.c host/layer/source/*.c
LAYER_BORROWED := $(addprefix build-tools/,support/text.c support/files.c support/features.c bundle/records.c \
    pipeline/options.c pipeline/profile_file.c)
TOOL_OBJECTS += $(call objects,$(LAYER_SHARED) build-tools/packs/*.c)
$(BUILD)/clbake: $(TOOL_OBJECTS)
$(BUILD)/obj/host/layer/%.o: private LOCAL_FLAGS := $(TOOL_FLAGS)

pic_objects = $(patsubst %.c,$(BUILD)/obj/pic/%.o,$(wildcard $1))
$(BUILD)/obj/pic/%.o: %.c $(SETTINGS) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(TOOL_FLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -c $< -o $@

# It stays loaded, since a program may outlive its loader.
$(HELPERS)/clbake-layer.so: $(call pic_objects,host/layer/*.c $(LAYER_SHARED) $(LAYER_BORROWED)) $(RUNTIME)
	$(link) -shared -Wl,--gc-sections,--exclude-libs,ALL,-z,nodelete
$(BUILD)/libclbake-layer.so: $(HELPERS)/clbake-layer.so
	ln -sf helpers/$(<F) $@

# A line "FIND(name)" for each entry of the headers' dispatch table.
DISPATCH_ENTRIES := $(BUILD)/generated/dispatch_entries.h
$(DISPATCH_ENTRIES): $(SETTINGS) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(CC) -E -P -DCL_TARGET_OPENCL_VERSION=300 -include CL/cl_icd.h -x c /dev/null | \
	    sed -n '/struct _cl_icd_dispatch *{/,/}/s/.*[ *]\(cl[A-Z][A-Za-z0-9]*\);.*/FIND(\1)/p' >$@
$(call pic_objects,host/layer/front/*.c) lint: $(DISPATCH_ENTRIES)

# The front needs the real loader by the name that the command links it under. An empty library stands for it here.
$(HELPERS)/clbake-front.so: $(call pic_objects,host/layer/front/*.c) host/layer/front/versions.map
	$(CC) -shared -Wl,-soname,libclbake-loader.so -x c /dev/null -o $(BUILD)/obj/empty-loader.so
	$(link) -shared -Wl,-soname,libOpenCL.so.1,--version-script,$(filter %.map,$^),-Bsymbolic,-z,nodelete \
	    -Wl,--no-as-needed $(BUILD)/obj/empty-loader.so

LAYER_FILES := $(HELPERS)/clbake-layer.so $(HELPERS)/clbake-front.so $(BUILD)/libclbake-layer.so
all install: $(LAYER_FILES)
