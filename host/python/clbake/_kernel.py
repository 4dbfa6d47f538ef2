"""Turning Python's arguments into those of clbake_launch."""
import ctypes
import struct
import threading
import weakref
from dataclasses import dataclass
from typing import Any, Callable, Optional, Sequence, Union

import numpy
import pyopencl
from pyopencl.array import Array

from . import _library as c

_launch = c.lib.clbake_launch

# struct's and numpy's letter for each of OpenCL C's scalars.
SCALARS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q",
           "half": "e", "float": "f", "double": "d"}


@dataclass(frozen=True)
class Sizes:
    """The work-group sizes that a kernel is right at, as in clbake_sizes. A zero sets no bound."""
    most: int = 0
    least: int = 1
    most_side: tuple[int, ...] = ()
    powers_of_two: bool = False


@dataclass(frozen=True)
class PerItem:
    """Local memory of `size` bytes for each item of the work-group, whatever size is chosen."""
    size: int


Range = Union[int, Sequence[int]]
Group = Union[None, Range, Sizes]


def _sides(sizes: Range) -> tuple[int, ...]:
    sides = tuple(sizes) if isinstance(sizes, Sequence) else (sizes,)
    if not 1 <= len(sides) <= 3 or min(sides) < 0:
        raise ValueError(f"{sizes} is not one to three sizes")
    return sides


class _Parameter:
    """One of the kernel's parameters, and how its argument is laid out for the library."""

    def __init__(self, described: c.clbake_parameter) -> None:
        self.name: str = described.name.decode()
        self.type: str = described.type.decode()
        self.kind: int = described.kind
        self.size: int = described.size
        self.is_buffer = self.kind in (c.BUFFER, c.CONST_BUFFER)
        self.is_scalar = self.kind == c.VALUE and self.type in SCALARS
        self.offset = 0  # in the kernel's block of arguments
        self.dtypes: set[Any] = set()  # of the arrays that have passed
        # The object that was last given, since asking for its handle is slow.
        self.last: Callable[[], object] = lambda: None
        self.last_handle = 0
        if self.kind == c.VALUE:
            self.format = SCALARS.get(self.type, f"{self.size}s")
        elif self.kind == c.LOCAL:
            self.format = f"{ctypes.sizeof(c.clbake_local)}s"
        else:
            self.format = c.RAW_BUFFER if self.is_buffer else "P"

    def check_dtype(self, dtype: Any) -> None:
        """Bytes, structs and `void` take any array. Numbers need elements of their own kind and width."""
        letter = SCALARS.get(self.type.rstrip("0123456789"), "B")
        ours, theirs = numpy.dtype(letter), dtype[0] if dtype.names else dtype
        if theirs.kind == "c":
            theirs = numpy.dtype(f"f{theirs.itemsize // 2}")
        if ours.itemsize > 1 and ((ours.kind == "f") != (theirs.kind == "f") or ours.itemsize != theirs.itemsize):
            raise TypeError(f"argument '{self.name}' points to {self.type}, and was given an array of {dtype}")
        self.dtypes.add(dtype)

    def convert(self, value: Any) -> Union[int, bytes]:
        """What `format` packs, for all but a scalar and an Array."""
        if self.kind == c.VALUE and hasattr(value, "tobytes"):
            value = value.tobytes()
        if self.kind == c.VALUE and isinstance(value, bytes) and len(value) == self.size:
            return value
        if self.kind == c.LOCAL and isinstance(value, (pyopencl.LocalMemory, PerItem)):
            return bytes(c.clbake_local(value.size, isinstance(value, PerItem)))
        if self.is_buffer and value is None:
            return 0
        handle = pyopencl.Sampler if self.kind == c.SAMPLER else pyopencl.MemoryObjectHolder
        if (self.kind not in (c.VALUE, c.LOCAL) and isinstance(value, handle)
                and isinstance(value, pyopencl.Image) == (self.kind in (c.IMAGE, c.CONST_IMAGE))):
            self.last, self.last_handle = weakref.ref(value), int(value.int_ptr)
            return self.last_handle
        wanted = (f"a {self.type} of {self.size} bytes" if self.kind == c.VALUE else "an Array or a Buffer"
                  if self.is_buffer else "LocalMemory or PerItem" if self.kind == c.LOCAL else f"a {self.type}")
        raise TypeError(f"argument '{self.name}' needs {wanted}, and was given {type(value).__name__}")


# The arrays that need more than their handle: those with an offset, or of another queue.
Extras = list[tuple[_Parameter, Array]]


class Kernel:
    """A kernel that is called as PyOpenCL's are, and is launched by clbake, with its fast forms."""

    def __init__(self, owner: object, device: int, program: int, name: str) -> None:
        self.name = name
        self._owner = owner  # keeps the device open
        self._device = device
        self._lock = threading.Lock()  # guards all that the library is given
        self._error = c.clbake_error()
        self._parameters: list[_Parameter] = []
        described = c.clbake_parameter()
        while c.lib.clbake_describe(program, name.encode(), len(self._parameters), described, self._error):
            self._parameters.append(_Parameter(described))
        self._error.check()
        self._to_convert = [(i, each) for i, each in enumerate(self._parameters) if not each.is_scalar]

        # All the arguments lie in one block, so that one call packs them.
        layout = ""
        for each in self._parameters:
            each.offset = struct.calcsize(layout + "0Q")
            layout += "0Q" + each.format
        self._layout = struct.Struct(layout)
        self._block = (ctypes.c_uint64 * (self._layout.size // 8 + 1))()
        start = ctypes.addressof(self._block)
        self._args = (c.clbake_arg * len(self._parameters))(
            *[c.clbake_arg(each.kind, start + each.offset, each.size) for each in self._parameters])
        self._grid = c.clbake_grid()
        self._range: object = None  # what the grid was last made from
        self._call = (ctypes.byref(ctypes.c_char.from_address(program)), name.encode(), ctypes.byref(self._grid),
                      ctypes.byref(self._args), len(self._parameters), ctypes.byref(self._error))

    def __call__(self, queue: pyopencl.CommandQueue, global_size: Range, local_size: Group, *args: Any,
                 global_offset: Optional[Range] = None, guarded: bool = False,
                 wait_for: Optional[Sequence[pyopencl.Event]] = None, event: bool = False) -> Optional[pyopencl.Event]:
        """Enqueues the kernel. A `local_size` of None has it chosen, where that cannot change the result."""
        with self._lock:
            extras = self._set(queue, global_size, local_size, global_offset, guarded, args)
            if extras or wait_for or event:
                done = self._launch_with_event(extras, wait_for or ())
                return done if event else None
            if not _launch(*self._call):
                self._error.check()
            return None

    def tune(self, queue: pyopencl.CommandQueue, global_size: Range, local_size: Group, *args: Any,
             global_offset: Optional[Range] = None, guarded: bool = False, seconds: float = 2) -> float:
        """Finds the quickest way to run such launches, on copies of the data. Returns the time of one, or 0."""
        tuning = c.clbake_tuning(seconds)
        with self._lock:
            extras = self._set(queue, global_size, local_size, global_offset, guarded, args)
            self._with_extras(extras, (), lambda: c.lib.clbake_tune(*self._call[:-1], ctypes.byref(tuning),
                                                                    self._call[-1]))
        return float(tuning.seconds)

    def _set(self, queue: pyopencl.CommandQueue, global_size: Range, local_size: Group, offset: Optional[Range],
             guarded: bool, args: tuple[Any, ...]) -> Extras:
        """Fills in the grid and the block."""
        if len(args) != len(self._parameters):
            raise TypeError(f"kernel '{self.name}' takes {len(self._parameters)} arguments, and was given {len(args)}")
        if self._range != (global_size, local_size, offset, guarded, id(queue)):
            self._set_grid(queue, global_size, local_size, offset, guarded)
        values, extras = list(args), []
        for index, parameter in self._to_convert:
            value = values[index]
            if parameter.is_buffer and isinstance(value, Array):
                if value.dtype not in parameter.dtypes:
                    parameter.check_dtype(value.dtype)
                if not value.flags.forc:
                    raise ValueError(f"argument '{parameter.name}' is an array with gaps between its elements")
                if value.offset or value.queue is not queue:
                    extras.append((parameter, value))
                value = value.base_data
            same = value is parameter.last() and value is not None
            values[index] = parameter.last_handle if same else parameter.convert(value)
        try:
            self._layout.pack_into(self._block, 0, *values)
        except (struct.error, OverflowError) as failure:
            raise TypeError(f"a number does not suit its parameter in kernel '{self.name}': {failure}") from None
        return extras

    def _set_grid(self, queue: pyopencl.CommandQueue, global_size: Range, local_size: Group, offset: Optional[Range],
                  guarded: bool) -> None:
        sides = _sides(global_size)
        grid = c.clbake_grid(len(sides), sides, _sides(offset or 0), guarded=guarded, queue=queue.int_ptr)
        if isinstance(local_size, Sizes):
            grid.sizes = (local_size.least, local_size.most, local_size.most_side, local_size.powers_of_two)
        elif local_size is not None:
            grid.local = _sides(local_size)
        ctypes.pointer(self._grid)[0] = grid
        self._queue = queue  # so that its id stays its own
        # A list might be changed before the next call, and then seem the same.
        changeable = any(isinstance(each, list) for each in (global_size, local_size, offset))
        self._range = None if changeable else (global_size, local_size, offset, guarded, id(queue))

    def _launch_with_event(self, extras: Extras, wait_for: Sequence[pyopencl.Event]) -> pyopencl.Event:
        handle = ctypes.c_void_p()
        self._grid.event = ctypes.addressof(handle)
        self._with_extras(extras, wait_for, lambda: _launch(*self._call))
        event = pyopencl.Event.from_int_ptr(handle.value, retain=False)
        for _, array in extras:
            array.add_event(event)
        return event

    def _with_extras(self, extras: Extras, wait_for: Sequence[pyopencl.Event], call: Callable[[], object]) -> None:
        events = [*wait_for, *(event for _, array in extras for event in array.events)]
        handles = (ctypes.c_void_p * len(events))(*[event.int_ptr for event in events])
        borrowed: dict[int, c.clbake_buffer] = {}
        try:
            self._grid.wait, self._grid.wait_count = ctypes.addressof(handles), len(events)
            for parameter, array in extras:
                if array.offset and array.size:
                    mem = array.base_data.int_ptr
                    if mem not in borrowed:
                        borrowed[mem] = c.lib.clbake_borrow(self._device, mem, self._error)
                    part = c.lib.clbake_part(borrowed[mem], array.offset, array.nbytes, self._error)
                    ctypes.pointer(c.clbake_buffer.from_buffer(self._block, parameter.offset))[0] = part
            call()
        finally:
            self._grid.wait_count, self._grid.event = 0, None
            for buffer in borrowed.values():
                c.lib.clbake_free(buffer)
        self._error.check()
