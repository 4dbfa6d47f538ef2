// Every target. A row NAME stands for `NAME_target`, which a folder here defines. A row WITH_BACKEND also stands for
// `NAME_backend` in clbake-lower, whose files are under llvm/, or in the target's folder under backend/.
#ifndef TARGETS_TABLE_H
#define TARGETS_TABLE_H

// clang-format off
#define TARGET_TABLE(TARGET, WITH_BACKEND) \
    TARGET(spirv)                          \
    WITH_BACKEND(spir)                     \
    WITH_BACKEND(ptx)                      \
    TARGET(cubin)                          \
    WITH_BACKEND(amd)                      \
    TARGET(intel)                          \
    TARGET(native)                         \
    TARGET(source)
// clang-format on

#endif
