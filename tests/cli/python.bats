load helpers

needs_python() {
    /usr/bin/python3 -c 'import pyopencl' 2>/dev/null || lacking "Debian's python3-pyopencl is not installed"
    ! grep -q sanitize "$BUILD/settings" || skip "Python cannot load a library that needs a sanitizer"
}

python() {
    PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/host/python CLBAKE_LIBRARY=$BUILD/libclbake.so.1 \
        on "$1" /usr/bin/python3 "${@:2}"
}

@test "the module's structs are laid out as the header's" {
    needs_python
    python none - >layout.c <<'END'
import ctypes
from clbake import _library
print('#include <assert.h>\n#include <clbake.h>')
for name, each in vars(_library).items():
    if name.startswith('clbake_'):
        print(f'static_assert(sizeof({name}) == {ctypes.sizeof(each)}, "{name}");')
        for field, _ in each._fields_:
            print(f'static_assert(offsetof({name}, {field}) == {getattr(each, field).offset}, "{name}.{field}");')
for name in 'VALUE BUFFER CONST_BUFFER IMAGE CONST_IMAGE SAMPLER LOCAL'.split():
    print(f'static_assert(CLBAKE_ARG_{name} == {getattr(_library, name)}, "{name}");')
END
    grep -q 'offsetof(clbake_grid, seconds)' layout.c
    link_program layout.o -c layout.c
}

@test "Python builds programs and launches kernels" {
    needs pocl3
    needs_python
    clbake build "$ROOT/tests/python/kernels.cl" -o kernels.clb
    python pocl3 "$ROOT/tests/python/test_module.py"
}

@test "Python's launches take the fast forms, unless the arrays overlap" {
    needs pocl3
    needs_python
    clbake build "$ROOT/tests/python/kernels.cl" -o kernels.clb
    cat >product.py <<'END'
import sys, numpy, pyopencl, pyopencl.array, clbake
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
a, c = (pyopencl.array.to_device(queue, numpy.ones((512, 512), numpy.float32)) for _ in range(2))
kernels = clbake.load(queue, "kernels.clb")
for _ in range(3):
    kernels.product(queue, a.shape, None, a, a, a if sys.argv[1:] else c, 512, event=True).wait()
assert sys.argv[1:] or (c.get() == 1 + 3 * 512).all()
END
    CLBAKE_LOG=1 run -0 python pocl3 product.py
    says "fast form"
    CLBAKE_LOG=1 run -0 python pocl3 product.py overlapping
    [[ $output != *"fast form"* ]]
}

@test "the manual's Python runs" {
    needs pocl3
    needs_python
    block docs/python.md kernel >saxpy.cl
    { block docs/python.md load && block docs/python.md build; } >saxpy.py
    clbake build saxpy.cl -o saxpy.clb
    run -0 python pocl3 saxpy.py
    says '[1. 3. 5. 7.]' '[ 1.  5.  9. 13.]'
}
