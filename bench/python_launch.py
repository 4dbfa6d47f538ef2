"""Usage: python_launch.py calls.clb

Prints the microseconds of a launch, as clbake's and as PyOpenCL's own, for each of several rounds: first with arrays
and then with buffers. PyOpenCL has its quickest way, with the scalars' types declared.
"""
import sys
import time
from typing import Callable

import numpy
import pyopencl
import pyopencl.array

import clbake

ITEMS, LAUNCHES, ROUNDS = 64, 300, 61

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
d_x = pyopencl.array.to_device(queue, numpy.ones(ITEMS, numpy.float32))
d_buffer = d_x.data
ours = clbake.load(queue, sys.argv[1]).scale
theirs = clbake.build(context, sys.argv[1]).scale
theirs.set_scalar_arg_dtypes([None, numpy.float32])


def microseconds(launch: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(LAUNCHES):
        launch()
    queue.finish()
    return 1e6 * (time.perf_counter() - start) / LAUNCHES


launches = [lambda: ours(queue, (ITEMS,), (ITEMS,), d_x, -1.0),
            lambda: theirs(queue, (ITEMS,), (ITEMS,), d_x.data, -1.0),
            lambda: ours(queue, (ITEMS,), (ITEMS,), d_buffer, -1.0),
            lambda: theirs(queue, (ITEMS,), (ITEMS,), d_buffer, -1.0)]
for _ in range(ROUNDS):
    print(*[microseconds(launch) for launch in launches])
ours(queue, (ITEMS,), None, d_x, 3.0)
assert (d_x.get() == 3).all()
