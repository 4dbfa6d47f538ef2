// For sm_90, NVIDIA's assembler folds a comparison into a minimum or maximum of 16 bits, and then reads the answer of
// the wrong half. The code generator makes these of many operations, so it is the text that gets them in 32 bits.
#include "llvm/ptx/ptx.h"

#include <stdio.h>
#include <string.h>

buffer widen_short_extremes(buffer ptx)
{
    buffer out = {0};
    for (const char *line = buffer_text(ptx); *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] != 0;
        char name[4], sign, result[32], left[32], right[32];
        if ((after(line, "\tmin.") || after(line, "\tmax.")) &&
            sscanf(format("%.*s", (int)length, line), " %3s.%c16 %31[%rs0-9], %31[^,], %31[^;]", name, &sign, result,
                   left, right) == 5 &&
            strchr("su", sign) && after(line + strlen("\tmin.s"), "16 "))
            buffer_print(&out,
                         "\t{ .reg .b16 a, b; .reg .b32 x, y; mov.b16 a, %s; mov.b16 b, %s; cvt.%c32.%c16 x, a; "
                         "cvt.%c32.%c16 y, b; %s.%c32 x, x, y; cvt.u16.u32 %s, x; }\n",
                         left, right, sign, sign, sign, sign, name, sign, result);
        else
            buffer_add(&out, line, length);
        line += length;
    }
    return out;
}
