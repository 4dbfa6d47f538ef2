"""The shared library, and the structs of clbake.h that this package fills in."""
import ctypes
import os
import struct
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

SONAME = "libclbake.so.1"

VALUE, BUFFER, CONST_BUFFER, IMAGE, CONST_IMAGE, SAMPLER, LOCAL = range(7)


class Error(RuntimeError):
    """A failure in clbake. `status` is the name of its clbake_status, such as "CLBAKE_BAD_RANGE"."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


class clbake_error(ctypes.Structure):
    _fields_ = [("status", c_int), ("opencl", c_int), ("message", ctypes.c_char * 4096)]
    status: int

    def check(self) -> None:
        """Raises the failure, if there is one, and is then ready for use again."""
        status, self.status = self.status, 0
        if status:
            raise Error(lib.clbake_status_name(status).decode(), self.message.decode(errors="replace"))


class clbake_bundle(ctypes.Structure):
    _fields_ = [("data", c_char_p), ("size", c_size_t), ("path", c_char_p)]


class clbake_load_options(ctypes.Structure):
    _fields_ = [("variant", c_char_p), ("image", c_char_p), ("build_options", c_char_p), ("device", c_void_p),
                ("info", c_void_p), ("lasting", c_bool), ("forms", c_char_p), ("constants", c_void_p),
                ("constant_count", c_size_t)]


class clbake_options(ctypes.Structure):
    _fields_ = [("device", c_char_p), ("queue", c_void_p), ("bundle", c_void_p)]


class clbake_buffer(ctypes.Structure):
    _fields_ = [("mem", c_void_p), ("size", c_size_t), ("allocation", c_void_p), ("id", c_uint64),
                ("offset", c_size_t), ("sub_buffer", c_void_p)]


class clbake_local(ctypes.Structure):
    _fields_ = [("bytes", c_size_t), ("per_item", c_bool)]


class clbake_sizes(ctypes.Structure):
    _fields_ = [("least", c_size_t), ("most", c_size_t), ("most_side", c_size_t * 3), ("powers_of_two", c_bool)]


class clbake_grid(ctypes.Structure):
    _fields_ = [("dimensions", c_uint), ("global", c_size_t * 3), ("offset", c_size_t * 3), ("local", c_size_t * 3),
                ("guarded", c_bool), ("queue", c_void_p), ("wait", c_void_p), ("wait_count", c_uint),
                ("event", c_void_p), ("sizes", clbake_sizes), ("seconds", c_void_p)]


class clbake_arg(ctypes.Structure):
    _fields_ = [("kind", c_int), ("value", c_void_p), ("size", c_size_t)]


class clbake_parameter(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_char_p), ("kind", c_int), ("size", c_size_t)]


class clbake_tuning(ctypes.Structure):
    _fields_ = [("budget_seconds", c_double), ("local", c_size_t * 3), ("default_local", c_size_t * 3),
                ("seconds", c_double), ("default_seconds", c_double), ("tried", c_uint), ("rejected", c_uint),
                ("form", c_uint), ("default_form", c_uint)]


# How `struct` packs a clbake_buffer that is only a handle.
RAW_BUFFER = f"P{ctypes.sizeof(clbake_buffer) - struct.calcsize('P')}x"


def _open() -> ctypes.CDLL:
    # Installed, this package lies three folders below the library; in a checkout, three below the folder of `build`.
    above = Path(__file__).resolve().parents[3]
    nearby = [str(path) for path in (above / SONAME, above / "build" / SONAME) if path.exists()]
    library = ctypes.CDLL(os.environ.get("CLBAKE_LIBRARY") or (nearby + [SONAME])[0])
    error, bundle, options = POINTER(clbake_error), POINTER(clbake_bundle), POINTER(clbake_load_options)
    prototypes = {
        "clbake_status_name": (c_char_p, [c_int]),
        "clbake_build": (c_void_p, [c_void_p, bundle, options, error]),
        "clbake_open": (c_void_p, [POINTER(clbake_options), error]),
        "clbake_close": (None, [c_void_p]),
        "clbake_load": (c_void_p, [c_void_p, bundle, options, error]),
        "clbake_describe": (c_bool, [c_void_p, c_char_p, c_uint, POINTER(clbake_parameter), error]),
        "clbake_borrow": (clbake_buffer, [c_void_p, c_void_p, error]),
        "clbake_part": (clbake_buffer, [clbake_buffer, c_size_t, c_size_t, error]),
        "clbake_free": (c_bool, [clbake_buffer]),
        # These are given ready-made references, since converting arguments would take longer than the launch.
        "clbake_launch": (c_bool, None),
        "clbake_tune": (c_bool, None),
    }
    for name, (result, arguments) in prototypes.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


lib = _open()
