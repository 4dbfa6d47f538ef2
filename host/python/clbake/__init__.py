"""Kernels that clbake compiled, for PyOpenCL.

    program = clbake.build(context, "saxpy.clb")    # a pyopencl.Program
    kernels = clbake.load(queue, "saxpy.clb")       # launched by clbake, with the fast forms
    kernels.saxpy(queue, y.shape, None, 2.0, x, y)
"""
import os
import weakref
from typing import Optional, Union

import pyopencl

from . import _library as c
from ._kernel import Kernel, PerItem, Sizes
from ._library import Error

__all__ = ["Error", "Kernel", "Kernels", "PerItem", "Sizes", "build", "load"]

Bundle = Union[str, "os.PathLike[str]", bytes]


def _bundle(bundle: Bundle) -> c.clbake_bundle:
    if isinstance(bundle, bytes):
        return c.clbake_bundle(bundle, len(bundle))
    return c.clbake_bundle(path=os.fsencode(bundle))


def _options(variant: Optional[str], options: Optional[str]) -> c.clbake_load_options:
    return c.clbake_load_options(variant=variant and variant.encode() or None,
                                 build_options=options and options.encode() or None)


def build(context: pyopencl.Context, bundle: Bundle, *, variant: Optional[str] = None,
          options: Optional[str] = None) -> pyopencl.Program:
    """Replaces `pyopencl.Program(context, source).build()`. `bundle` is a path, or the bundle's bytes."""
    error = c.clbake_error()
    program = c.lib.clbake_build(context.int_ptr, _bundle(bundle), _options(variant, options), error)
    error.check()
    return pyopencl.Program.from_int_ptr(program, retain=False)


class _Device:
    """Closes the device when neither the Kernels nor any Kernel needs it."""

    def __init__(self, queue: pyopencl.CommandQueue) -> None:
        error = c.clbake_error()
        self.handle: int = c.lib.clbake_open(c.clbake_options(queue=queue.int_ptr), error)
        error.check()
        weakref.finalize(self, c.lib.clbake_close, self.handle)


class Kernels:
    """A bundle's kernels on one device. Each is an attribute, or an item by its name."""

    def __init__(self, device: _Device, program: int) -> None:
        self.__device, self.__program = device, program

    def __getitem__(self, name: str) -> Kernel:
        return Kernel(self.__device, self.__device.handle, self.__program, name)

    def __getattr__(self, name: str) -> Kernel:
        try:
            kernel = self[name]
        except Error as failure:
            if failure.status != "CLBAKE_NO_KERNEL":
                raise
            raise AttributeError(str(failure)) from None
        setattr(self, name, kernel)
        return kernel


def load(queue: pyopencl.CommandQueue, bundle: Bundle, *, variant: Optional[str] = None,
         options: Optional[str] = None) -> Kernels:
    """Loads a bundle on the device of an in-order queue. The kernels then run on any queue of that device."""
    device, error = _Device(queue), c.clbake_error()
    program = c.lib.clbake_load(device.handle, _bundle(bundle), _options(variant, options), error)
    error.check()
    return Kernels(device, program)
