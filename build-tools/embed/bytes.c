// The bundle as a C array.
#include "embed/embed.h"

#include "pipeline/toolchain.h"
#include "support/process.h"

// A compiler spends about a second and 100 MB on each megabyte of numbers, and next to nothing on strings. Rows stay
// within the 4095 characters that every C compiler must take in one literal.
enum { LARGEST_FOR_XXD = 1 << 20, ROW = 4000 };

static const tool xxd_tool = {"xxd", "CLBAKE_XXD", .package = "Debian's xxd"};

const char *embed_bytes(buffer bundle)
{
    if (bundle.size <= LARGEST_FOR_XXD) {
        command xxd = {.input = bundle};
        ADD(&xxd.argv, tool_path(&xxd_tool), "-i");
        return format("static const unsigned char bundle_bytes[] = {\n%s};\n", run_or_die(xxd).output.data);
    }
    buffer out = {0};
    buffer_print(&out,
                 "// Each row fills its array exactly, so no terminator comes between them.\n"
                 "#if __GNUC__ >= 15 || __clang_major__ >= 21\n"
                 "#pragma GCC diagnostic ignored \"-Wunterminated-string-initialization\"\n"
                 "#endif\n"
                 "static const char bundle_bytes[][%d] = {\n",
                 ROW);
    for (size_t done = 0; done < bundle.size; done += ROW)
        buffer_print(&out, "%s,\n", c_string(bundle.data + done, bundle.size - done < ROW ? bundle.size - done : ROW));
    buffer_print(&out, "};\n");
    return out.data;
}
