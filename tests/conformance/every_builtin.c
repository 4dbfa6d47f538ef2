// Usage: every-builtin EVERY CLANG-ARGUMENTS...
// Prints kernels that call each EVERYth overload that clang's opencl-c.h declares under those arguments. The calls are
// made if LIVE is not 0; otherwise they must still link.
#include "support/text.h"

#include <clang-c/Index.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS_IN_KERNEL = 500 };

typedef struct batch {
    const char *image; // the type of image that its calls take, or ""
    buffer calls;
    unsigned count;
} batch;

typedef struct listing {
    unsigned every, seen, kernels, calls;
    bool has_depth_images;
    ARRAY(batch) batches;
} listing;

static const char *text_of(CXString text)
{
    const char *copy = format("%s", clang_getCString(text));
    clang_disposeString(text);
    return copy;
}

// A parameter's own address space and `const` say nothing about its argument.
static const char *name_of_type(CXType type)
{
    strings words = split(text_of(clang_getTypeSpelling(type)), " "), kept = {0};
    bool is_pointer = clang_getCanonicalType(type).kind == CXType_Pointer;
    FOR_EACH (word, words)
        if (is_pointer || (!same(*word, "__private") && !same(*word, "const")))
            PUSH(&kept, same(*word, "*__private") ? "*" : *word);
    return strings_join(kept, " ");
}

static const char *argument_of(CXType type, unsigned position, const char **image)
{
    const char *name = name_of_type(type);
    if (strstr(name, "image")) {
        *image = name;
        return "image";
    }
    if (strstr(name, "sampler_t"))
        return "sampler";
    if (strstr(name, "event_t"))
        return strchr(name, '*') ? "&event" : "event";
    if (!strchr(name, '*'))
        return format("((global %s *)g)[%u]", same(name, "bool") ? "int" : name, position);
    return format("(%s)%s", name,
                  strstr(name, "__local")      ? "l"
                  : strstr(name, "__constant") ? "c"
                  : strstr(name, "__private")  ? "p"
                                               : "g");
}

static void print_kernel(listing *all, batch *full)
{
    printf("kernel void k%u(global ulong *g, local ulong *l, constant ulong *c%s)\n{\n", all->kernels++,
           *full->image ? format(", %s image, sampler_t sampler", full->image) : "");
    printf("ulong16 own = 0;\nprivate ulong16 *p = &own;\nevent_t event = 0;\nint live = LIVE;\nif (live) {\n%s}\n}\n",
           full->calls.data);
    *full = (batch){.image = full->image};
}

static batch *batch_for(listing *all, const char *image)
{
    FOR_EACH (each, all->batches)
        if (same(each->image, image))
            return each;
    PUSH(&all->batches, (batch){.image = image});
    return &all->batches.items[all->batches.count - 1];
}

static enum CXChildVisitResult add_call(CXCursor function, CXCursor parent, CXClientData data)
{
    (void)parent;
    listing *all = data;
    if (clang_getCursorKind(function) != CXCursor_FunctionDecl || clang_Cursor_isVariadic(function) ||
        all->seen++ % all->every)
        return CXChildVisit_Continue;
    const char *image = "", *result = name_of_type(clang_getCursorResultType(function));
    strings arguments = {0};
    for (unsigned i = 0; i < (unsigned)clang_Cursor_getNumArguments(function); i++)
        PUSH(&arguments, argument_of(clang_getCursorType(clang_Cursor_getArgument(function, i)), i, &image));
    if (arguments.count &&
        strstr(text_of(clang_getCursorSpelling(function)), "clustered")) // a cluster's size must be a constant
        arguments.items[arguments.count - 1] = "4u";
    const char *target = same(result, "void") ? ""
                         : same(result, "event_t")
                             ? "event = "
                             : format("*(volatile global %s *)g = ", same(result, "bool") ? "int" : result);
    if (strstr(image, "depth") && !all->has_depth_images) // which the header declares regardless
        return CXChildVisit_Continue;
    batch *into = batch_for(all, image);
    buffer_print(&into->calls, "%s%s(%s);\n", target, text_of(clang_getCursorSpelling(function)),
                 strings_join(arguments, ", "));
    all->calls++;
    if (++into->count == CALLS_IN_KERNEL)
        print_kernel(all, into);
    return CXChildVisit_Continue;
}

int main(int argc, char **argv)
{
    listing all = {.every = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0};
    if (!all.every)
        usage_error("every-builtin takes a number, and then clang's arguments");
    strings arguments = {0};
    ADD(&arguments, "-x", "cl", "-cl-no-stdinc", "-isystem", CLBAKE_CLANG_HEADERS, "-include", "opencl-c.h");
    strings_add(&arguments, (const char *const *)argv + 2);
    all.has_depth_images = strstr(strings_join(arguments, " "), "+cl_khr_depth_images") != NULL;
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, "/dev/null", arguments.items, (int)arguments.count, NULL, 0, 0);
    if (!unit || clang_getNumDiagnostics(unit))
        fatal("clang cannot read opencl-c.h");
    printf("#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n");
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_call, &all);
    FOR_EACH (each, all.batches)
        if (each->count)
            print_kernel(&all, each);
    printf("// %u overloads\n", all.calls);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return all.calls == 0;
}
