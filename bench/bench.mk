# The benchmarks.
.PHONY: bench bench-programs
SETUP_FOR_bench := test suites remote bench

B := $(BUILD)/bench
BENCH_FLAGS := $(TOOL_FLAGS) -I$(B)
$(BUILD)/obj/bench/%.o: private LOCAL_FLAGS := $(BENCH_FLAGS)
$(BUILD)/obj/bench/vadd_peers.o: private LOCAL_FLAGS := $(BENCH_FLAGS) -fopenmp
BENCH_SHARED := $(call objects,bench/measure.c) $(TOOL_OBJECTS) $(RUNTIME)
BENCH_OBJECTS := $(call objects,$(patsubst %,bench/%.c,main startup kernels vadd bandwidth plain plain_problems form_costs products extensions launch ranges buffers constants build))

vpath %.cl bench kernels $(DARKTABLE)
$(B)/%.clb: %.cl $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< -w -o $@
$(B)/stencil-open.clb: stencil.cl $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< --constant WIDTH:int=64 --constant HEIGHT:int=64 -o $@
$(B)/stencil-fixed.clb: stencil.cl $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< --variant '512x512:-DWIDTH=512 -DHEIGHT=512' --variant '2000x1500:-DWIDTH=2000 -DHEIGHT=1500' -o $@
CUBINS ?= sm_80,sm_86,sm_90
$(B)/%-cubins.clb: %.cl $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< -w --target $(CUBINS) -o $@

$(BENCH_OBJECTS): | $(CLBAKE_HEADERS) $(B)/unguarded_cl.h $(B)/calls_cl.h $(B)/vadd4_cl.h
$(B)/bench: $(BENCH_OBJECTS) $(CLBAKE_OBJECTS) $(B)/unguarded_cl.o $(B)/calls_cl.o $(B)/vadd4_cl.o $(BENCH_SHARED)
$(B)/first-launch: $(call objects,bench/first_launch.c) $(RUNTIME)
$(B)/vadd-peers: $(call objects,bench/vadd_peers.c) $(BENCH_SHARED)
$(B)/clblast-peer: $(call objects,bench/clblast_peer.c) $(BENCH_SHARED)
$(B)/vadd-peers $(B)/clblast-peer: private LDLIBS += -fopenmp -lclblast
$(B)/remote: $(call objects,bench/remote.c host/wave/strips.c) $(CLBAKE_DIR)/wave_cl.o $(BENCH_SHARED)
$(call objects,bench/remote.c): | $(CLBAKE_HEADERS)
$(B)/bench $(B)/first-launch $(B)/remote $(B)/vadd-peers $(B)/clblast-peer:
	@mkdir -p $(@D)
	$(link) -lcjson -lOpenCL
$(B)/extensions.clb: extensions.cl bench/extensions.h $(CLBAKE) $(HELPER_FILES)
	$(CLBAKE) build $< -cl-std=CL3.0 --target ptx -o $@
$(B)/vadd-cuda $(B)/extensions-cuda: $(B)/%-cuda: bench/%_cuda.cu
	@mkdir -p $(@D)
	nvcc -O2 -arch=sm_80 $< -o $@
$(B)/cublas-peer: bench/cublas_peer.cu
	@mkdir -p $(@D)
	nvcc -O2 -arch=sm_80 $< -lcublas -o $@

$(B)/layer: $(call objects,bench/layer.c bench/plain_problems.c) $(BENCH_SHARED)
	@mkdir -p $(@D)
	$(link) -lcjson -lOpenCL
# Recorded on any driver, since these sources test no macro.
$(B)/layer.pack: $(B)/layer bench/plain.cl $(CLBAKE) $(HELPER_FILES) $(LAYER_FILES)
	rm -rf $(B)/layer.recording
	ROOT=. tests/support/driver.sh pocl3 $(CLBAKE) record -o $(B)/layer.recording -- $(B)/layer build
	$(CLBAKE) bake $(B)/layer.recording -o $@

# BASELINE= names a built copy of release 0.1.0, whose start-up is then measured too.
export BASELINE
$(B)/first-launch-baseline: bench/first_launch.c
	$(CC) $(CFLAGS) -I$(BASELINE)/host/runtime $< $(BASELINE)/build/libclbake.a -ldl -pthread -lOpenCL -o $@
$(B)/%-cubins-baseline.clb: %.cl
	$(BASELINE)/build/clbake build $< -w --target $(CUBINS) -o $@
$(B)/%-baseline.clb: %.cl
	$(BASELINE)/build/clbake build $< -w -o $@
BASELINE_FILES := $(if $(BASELINE),$(B)/first-launch-baseline $(B)/basic-baseline.clb)
$(BASELINE_FILES): | $(B)/bench

# The CUDA peer and the cubins are built where NVIDIA's tools are.
bench-programs: all $(addprefix $(B)/,bench first-launch remote vadd-peers clblast-peer plain.clb layer.pack extensions.clb kernels.clb vadd.clb basic.clb) $(BASELINE_FILES) \
    $(B)/stencil-open.clb $(B)/stencil-fixed.clb \
    $(if $(shell command -v nvcc),$(B)/vadd-cuda $(B)/extensions-cuda $(B)/cublas-peer) \
    $(if $(wildcard $(DEPS)/cuda/bin/ptxas)$(shell command -v ptxas),$(B)/vadd-cubins.clb $(B)/basic-cubins.clb \
        $(if $(BASELINE),$(B)/basic-cubins-baseline.clb))

bench: bench-programs ## the scoreboard; ONLY= names benchmarks, and DRIVERS= drivers
	@DRIVERS='$(DRIVERS)' bench/run.sh $(ONLY)
