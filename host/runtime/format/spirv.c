#include "format/spirv.h"

#include "base/hash.h"

#include <string.h>

enum { WORD = 4, HEADER_SIZE = 5 * WORD };

bool clb_is_wrap_hint(clb_spirv_instruction instruction, void *user)
{
    enum { OP_EXTENSION = 10, OP_DECORATE = 71, NO_SIGNED_WRAP = 4469, NO_UNSIGNED_WRAP = 4470 };
    (void)user;
    if (instruction.opcode == OP_EXTENSION)
        return instruction.operands_size >= sizeof CLB_WRAP_EXTENSION &&
               memcmp(instruction.operands, CLB_WRAP_EXTENSION, sizeof CLB_WRAP_EXTENSION) == 0;
    if (instruction.opcode != OP_DECORATE || instruction.operands_size / WORD != 2)
        return false;
    uint64_t decoration = clb_get_le(instruction.operands + WORD, WORD);
    return decoration == NO_SIGNED_WRAP || decoration == NO_UNSIGNED_WRAP;
}

size_t clb_spirv_without(void *copy, const void *module, size_t size, clb_spirv_test *unwanted, void *user)
{
    unsigned char *to = copy;
    const unsigned char *from = module;
    size_t kept = 0, run_start = 0;
    for (size_t at = HEADER_SIZE, length; at + WORD <= size; at += length) {
        length = WORD * (size_t)clb_get_le(from + at + 2, 2);
        if (!length || length > size - at) // the driver will refuse it
            break;
        clb_spirv_instruction instruction = {(unsigned)clb_get_le(from + at, 2), from + at + WORD, length - WORD};
        if (unwanted(instruction, user)) {
            memcpy(to + kept, from + run_start, at - run_start);
            kept += at - run_start;
            run_start = at + length;
        }
    }
    memcpy(to + kept, from + run_start, size - run_start);
    return kept + size - run_start;
}
