# The runtime library, the clbake command and its helpers.

WARNINGS := -Wall -Wextra -Wno-psabi
CFLAGS ?= -O2 -g
override CFLAGS += -std=c11 $(WARNINGS) $(if $(WERROR),-Werror) $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
override LDFLAGS += $(if $(SANITIZE),-fsanitize=$(SANITIZE))
override CPPFLAGS += -MMD -MP
LLVM_ROOT ?= /usr/lib/llvm-$(LLVM)
HELPERS := $(BUILD)/helpers

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(wildcard $1)))
link = $(CC) $(LDFLAGS) $(filter %.o %.a,$^) $(LDLIBS) -o $@

# Rewritten only when the settings change, and so rebuilds everything then.
SETTINGS := $(BUILD)/settings
settings := $(strip $(CC) $(CFLAGS) $(LDFLAGS) $(LLVM) $(LLVM_ROOT))
$(SETTINGS): $(if $(subst |$(settings)|,,|$(file <$(SETTINGS))|),clbake-force)
	@mkdir -p $(@D) && echo '$(settings)' >$@

# Says which packages are missing before a compiler's error can, and links what `make setup` fetched.
$(BUILD)/prerequisites: $(SETTINGS) $(wildcard $(DEPS)/*/conda-meta)
	@LLVM=$(LLVM) LLVM_ROOT=$(LLVM_ROOT) DEPS=$(DEPS) build-tools/setup.sh --verify $(HELPERS)
	@touch $@

$(BUILD)/obj/%.o: %.c $(SETTINGS) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(LOCAL_FLAGS) $(CFLAGS) -c $< -o $@

# C++ is only for the parts of LLVM that have no C interface.
# It shares inline code with a library built without sanitizers, and so must do without them too.
$(BUILD)/obj/%.o: %.cpp $(SETTINGS) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(TOOL_FLAGS) $(filter-out -std=% -g% -fsanitize=% -fno-sanitize%,$(CFLAGS)) -std=c++17 -fno-exceptions -fno-rtti -c $< -o $@

RUNTIME_SOURCES := $(filter-out %_windows.c %_posix.c,$(wildcard host/runtime/*/*.c))
RUNTIME_OBJECTS := $(call objects,$(RUNTIME_SOURCES) host/runtime/base/platform_posix.c)
$(RUNTIME_OBJECTS): private LOCAL_FLAGS := -fPIC -fvisibility=hidden

# The tool and the tests use the runtime's inner names too. Users' archive hides them.
RUNTIME := $(BUILD)/obj/runtime.a
$(RUNTIME): $(RUNTIME_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^
$(BUILD)/libclbake.a: $(RUNTIME_OBJECTS)
	$(LD) -r $^ -o $(BUILD)/obj/clbake.o && objcopy --localize-hidden $(BUILD)/obj/clbake.o
	rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/clbake.o

all: $(BUILD)/libclbake.so.1
$(BUILD)/libclbake.so.1: $(RUNTIME_OBJECTS)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F) $^ -ldl -pthread -o $@

TOOL_FLAGS := -D_GNU_SOURCE -DCLBAKE_LLVM=$(LLVM) -Ibuild-tools -isystem $(LLVM_ROOT)/include
CLANG_HEADERS_FLAG = -DCLBAKE_CLANG_HEADERS='"$(shell $(LLVM_ROOT)/bin/clang -print-resource-dir)/include"'
$(BUILD)/obj/build-tools/%.o: private LOCAL_FLAGS := $(TOOL_FLAGS)
$(BUILD)/obj/build-tools/llvm/describe/main.o: private LOCAL_FLAGS = $(TOOL_FLAGS) $(CLANG_HEADERS_FLAG)
HELPER_OBJECTS := $(call objects,$(addprefix build-tools/,$(addprefix support/,text.c features.c resident.c) model/*.c bundle/records.c))
TOOL_OBJECTS := $(call objects,$(patsubst %,build-tools/%/*.c,support model bundle pipeline targets targets/* embed))

$(BUILD)/clbake: $(call objects,build-tools/command/*.c) $(TOOL_OBJECTS) $(RUNTIME)
	$(link) -lcjson

$(HELPERS)/clbake-describe: $(call objects,$(addprefix build-tools/,llvm/describe/*.c support/json.c bundle/signature*.c)) \
    $(HELPER_OBJECTS) $(RUNTIME)
	$(link) -lcjson -L$(LLVM_ROOT)/lib -lclang

# Static, since loading the shared LLVM takes several times as long as lowering a typical file.
LLVM_COMPONENTS := passes nvptx linker
LLVM_LIBRARIES = $(shell $(LLVM_ROOT)/bin/llvm-config --link-static --ldflags --libs --system-libs $(LLVM_COMPONENTS))
LOWER_SOURCES := $(filter-out build-tools/llvm/describe/%,$(wildcard $(addprefix build-tools/, \
    llvm/*.cpp llvm/*/*.c llvm/*/*.cpp targets/*/backend/*.c)))
$(HELPERS)/clbake-lower: $(call objects,$(LOWER_SOURCES)) $(HELPER_OBJECTS) $(RUNTIME)
	$(link) -no-pie -Wl,--as-needed $(LLVM_LIBRARIES) -lstdc++

# The libraries of builtins. They are optimised with each program that uses them.
BUILTIN_FLAGS := -x cl -cl-no-stdinc -O2 -Xclang -disable-llvm-passes -Wall -Werror -c -emit-llvm
NVIDIA_FLAGS := -target nvptx64-nvidia-nvcl -nogpulib --cuda-path=/nonexistent -cl-std=CL3.0 -include opencl-c-base.h \
    -march=sm_50 -Xclang -target-feature -Xclang +ptx60 \
    -Xclang -cl-ext=+__opencl_c_images,+__opencl_c_3d_image_writes,+cl_khr_3d_image_writes \
    -Xclang -cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_khr_fp16 \
    -D__opencl_c_atomic_order_seq_cst -D__opencl_c_atomic_scope_all_devices
BUILTIN_INPUTS := $(wildcard build-tools/builtins/*.clh build-tools/builtins/*/*.clh) $(SETTINGS)
$(BUILD)/obj/%.bc: %.cl $(BUILTIN_INPUTS) | $(BUILD)/prerequisites
	@mkdir -p $(@D)
	$(LLVM_ROOT)/bin/clang $(BUILTIN_FLAGS) $(NVIDIA_FLAGS) $< -o $@

NVIDIA_PARTS := $(patsubst %.cl,$(BUILD)/obj/%.bc,$(wildcard build-tools/builtins/nvidia/*.cl))
$(HELPERS)/nvidia.bc: $(filter-out %_math.bc,$(NVIDIA_PARTS))
	$(LLVM_ROOT)/bin/llvm-link $^ -o $@
$(HELPERS)/libdevice_math.bc $(HELPERS)/libclc_math.bc: $(HELPERS)/%: $(BUILD)/obj/build-tools/builtins/nvidia/%
	cp $< $@

$(HELPERS)/spir.bc: build-tools/builtins/spir.cl $(BUILTIN_INPUTS) | $(BUILD)/prerequisites
	$(LLVM_ROOT)/bin/clang $(BUILTIN_FLAGS) -target spir64-unknown-unknown -cl-std=CL3.0 -include opencl-c.h \
	    -Xclang -cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue $< -o $@

# Without sanitizers, since it is loaded into other people's programs.
$(HELPERS)/clbake-resident.so: $(addprefix build-tools/support/,preload/main.c resident.c resident.h) | $(BUILD)/prerequisites
	$(CC) $(TOOL_FLAGS) $(filter-out -fsanitize=% -fno-sanitize%,$(CFLAGS)) -fPIC -fvisibility=hidden -shared $(filter %.c,$^) -ldl -o $@

HELPER_FILES := $(addprefix $(HELPERS)/,clbake-resident.so clbake-describe clbake-lower nvidia.bc libdevice_math.bc libclc_math.bc spir.bc)

# A target's own rules, which may add to LLVM_COMPONENTS and HELPER_FILES.
include $(wildcard build-tools/targets/*/*.mk)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
