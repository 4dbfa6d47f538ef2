"""The Python module, on the bundle kernels.clb in the working folder. python.bats runs this."""
import gc
import threading
import unittest
from pathlib import Path
from typing import Any

import numpy
import pyopencl
import pyopencl.tools
from pyopencl import array, cltypes

import clbake

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
kernels = clbake.load(queue, "kernels.clb")


def on_device(values: Any, dtype: Any = numpy.int32) -> array.Array:
    return array.to_device(queue, numpy.array(values, dtype))


class Module(unittest.TestCase):
    def holds(self, d_array: array.Array, expected: list[float]) -> None:
        self.assertEqual(d_array.get().tolist(), expected)

    def test_a_bundle_becomes_a_program(self) -> None:
        d_x = on_device([1, 2])
        for program in (clbake.build(context, Path("kernels.clb")),
                        clbake.build(context, Path("kernels.clb").read_bytes())):
            self.assertIsInstance(program, pyopencl.Program)
            program.add(queue, d_x.shape, None, d_x.data, numpy.int32(10))
        self.holds(d_x, [21, 22])

    def test_failures_are_exceptions(self) -> None:
        with self.assertRaisesRegex(clbake.Error, "cannot read absent.clb") as caught:
            clbake.build(context, "absent.clb")
        self.assertEqual(caught.exception.status, "CLBAKE_UNREADABLE")
        self.assertRaisesRegex(clbake.Error, "no variant 'v'", clbake.load, queue, "kernels.clb", variant="v")
        self.assertRaisesRegex(AttributeError, "no kernel 'absent'", getattr, kernels, "absent")

    def test_values_arrive(self) -> None:
        d_out = on_device([0] * 8, numpy.int64)
        settings = numpy.array((5, 6.0), [("count", "i4"), ("gain", "f4")])
        kernels.values(queue, 1, None, -3, 65000, -2**40, 1e12, cltypes.make_float3(0, 0, 17), settings, 7, d_out)
        self.holds(d_out, [-3, 65000, -2**40, 10**12, 17, 5, 6, 7])

    def test_wrong_arguments_are_refused(self) -> None:
        d_x = on_device([0] * 4)
        for args in ((d_x,), (d_x, 1.5), (d_x, 2**31), (d_x, d_x), (numpy.zeros(4, "i4"), 1), (5, 1),
                     (on_device([0] * 4, "f4"), 1), (on_device([0] * 4, "i8"), 1)):
            self.assertRaises(TypeError, kernels.add, queue, 4, None, *args)
        self.assertRaisesRegex(ValueError, "gaps", kernels.add, queue, 2, None, d_x[::2], 1)
        self.assertRaisesRegex(ValueError, "one to three", kernels.add, queue, -1, None, d_x, 1)
        self.assertRaisesRegex(TypeError, "float3 of 16 bytes", kernels.values, queue, 1, None, 0, 0, 0, 0,
                               numpy.zeros(3, "f4"), bytes(8), 0, None)
        self.holds(d_x, [0] * 4)

    def test_slices_offsets_buffers_and_none(self) -> None:
        d_x = on_device([0] * 6)
        kernels.add(queue, 2, None, d_x[3:5], 1)
        kernels.add(queue, (2,), None, d_x.data, 10, global_offset=(1,))
        size = [1]
        for size[0] in (1, 2):
            kernels.add(queue, size, None, d_x, 100)
        self.holds(d_x, [200, 110, 10, 1, 1, 0])
        kernels.is_null(queue, 1, None, None, d_x)
        kernels.is_null(queue, 1, None, on_device([0], "f4"), d_x[1:])
        self.holds(d_x, [1, 0, 10, 1, 1, 0])

    def test_pooled_and_empty_arrays(self) -> None:
        pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
        for size in (0, 3, 300, 3):
            d_x = array.to_device(queue, numpy.zeros(size, "i4"), allocator=pool)
            kernels.add(queue, size, None, d_x, 2)
            self.holds(d_x, [2] * size)

    def test_a_group_size_is_stated_or_asked_for(self) -> None:
        d_x, d_sum = on_device([1] * 1000), on_device([0])
        self.assertRaisesRegex(clbake.Error, "work-group size", kernels.total, queue, 1000, None, d_x,
                               clbake.PerItem(4), d_sum)
        powers = clbake.Sizes(256, powers_of_two=True)
        kernels.total(queue, 1000, powers, d_x, clbake.PerItem(4), d_sum)
        kernels.total(queue, 1000, (8,), d_x, pyopencl.LocalMemory(32), d_sum)
        self.assertGreater(kernels.add.tune(queue, 1000, None, d_x, 1, seconds=0.1), 0)
        self.holds(d_sum, [2000])
        self.holds(d_x, [1] * 1000)

    def test_images_and_samplers(self) -> None:
        image = pyopencl.image_from_array(context, numpy.arange(16, dtype="f4").reshape(2, 2, 4), 4)
        sampler = pyopencl.Sampler(context, False, pyopencl.addressing_mode.NONE, pyopencl.filter_mode.NEAREST)
        d_out = on_device([0], "f4")
        kernels.peek(queue, 1, None, image, sampler, d_out)
        self.holds(d_out, [5])
        self.assertRaises(TypeError, kernels.peek, queue, 1, None, d_out.data, sampler, d_out)

    def test_another_queue_waits_and_is_waited_for(self) -> None:
        d_x, gate = on_device([0]), pyopencl.UserEvent(context)
        kernels.add(pyopencl.CommandQueue(context), 1, None, d_x, 1, wait_for=[gate])
        threading.Timer(0.05, gate.set_status, [pyopencl.command_execution_status.COMPLETE]).start()
        self.holds(d_x, [1])

    def test_threads_share_a_kernel_that_outlives_its_program(self) -> None:
        add = clbake.load(queue, "kernels.clb")["add"]
        gc.collect()
        arrays = [on_device([0] * 8) for _ in range(4)]

        def work(number: int) -> None:
            for _ in range(200):
                add(queue, 8, None, arrays[number], number)

        threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        for number, d_x in enumerate(arrays):
            self.holds(d_x, [200 * number] * 8)


if __name__ == "__main__":
    unittest.main()
