"""An ordinary PyOpenCL script: its own kernel, and those that the library pastes together."""
import hashlib

import numpy
import pyopencl
import pyopencl.array
import pyopencl.clrandom

SOURCE = """
kernel void smooth(global const float *in, global float *out)
{
    int i = get_global_id(0);
    out[i] = i == 0 || i == WIDTH - 1 ? in[i] : (in[i - 1] + in[i] + in[i + 1]) * 0.25f;
}
"""
WIDTH = 1024

context = pyopencl.Context(pyopencl.get_platforms()[0].get_devices()[:1])
queue = pyopencl.CommandQueue(context)
d_noise = pyopencl.clrandom.PhiloxGenerator(context, seed=1).uniform(queue, WIDTH, numpy.int32, a=0, b=100)
d_in = d_noise.astype(numpy.float32)
d_out = pyopencl.array.empty_like(d_in)
pyopencl.Program(context, SOURCE).build(f"-DWIDTH={WIDTH}").smooth(queue, (WIDTH,), None, d_in.data, d_out.data)
d_result = 2 * d_out + d_in
print(pyopencl.array.sum(d_result).get(), hashlib.md5(d_result.get().tobytes()).hexdigest())
