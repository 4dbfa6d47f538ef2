#include "layer/recorder.h"

#include "base/hash.h"
#include "layer/format/journal.h"
#include "layer/source/words.h"
#include "pipeline/profile_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_ANSWER = 1 << 20 };

// A program whose kernel copies out a line of "NAME (VALUE)" for each of the unit's words that is a macro. The
// parentheses keep a value with commas in one piece.
static const char *macro_probe(const build_unit *unit)
{
    buffer text = {0};
    buffer_print(&text, "#define clbake_quote(clbake_x) #clbake_x\n"
                        "#define clbake_value(clbake_x) clbake_quote(clbake_x)\n"
                        "__constant char clbake_lines[] = \"\"\n");
    source_words words = words_of(unit);
    PUSH(&words, (source_word){.name = "__OPENCL_C_VERSION__"}); // it decides the language, mentioned or not
    FOR_EACH (word, words)
        buffer_print(&text, "#ifdef %s\n\"%s \" clbake_value((%s)) \"\\n\"\n#endif\n", word->name, word->name,
                     word->name);
    buffer_print(&text,
                 ";\n__kernel void clbake_probe(__global char *clbake_out)\n{\n"
                 "    for (int clbake_i = 0; clbake_i < sizeof clbake_lines && clbake_i < %d; clbake_i++)\n"
                 "        clbake_out[clbake_i] = clbake_lines[clbake_i];\n}\n",
                 LARGEST_ANSWER);
    return text.data;
}

// Only a driver knows its macros. In a context of its own, so that the program's is as it was. NULL on failure.
static const char *ask_for_macros(const build_unit *unit, cl_device_id device)
{
    const cl_icd_dispatch *cl = &layer.next;
    const char *text = macro_probe(unit);
    char *lines = allocate(LARGEST_ANSWER + 1);
    const size_t one = 1;
    cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (!context)
        return NULL;
    cl_command_queue queue = cl->clCreateCommandQueue(context, device, 0, NULL);
    cl_mem d_lines = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, LARGEST_ANSWER, lines, NULL);
    cl_program program = cl->clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    bool built = program && !cl->clBuildProgram(program, 1, &device, format("%s -w", unit->options), NULL, NULL);
    cl_kernel kernel = built ? cl->clCreateKernel(program, "clbake_probe", NULL) : NULL;
    bool answered = queue && d_lines && kernel && !cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), &d_lines) &&
                    !cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
                    !cl->clEnqueueReadBuffer(queue, d_lines, CL_TRUE, 0, LARGEST_ANSWER, lines, 0, NULL, NULL);
    if (kernel)
        cl->clReleaseKernel(kernel);
    if (program)
        cl->clReleaseProgram(program);
    if (d_lines)
        cl->clReleaseMemObject(d_lines);
    if (queue)
        cl->clReleaseCommandQueue(queue);
    cl->clReleaseContext(context);
    return answered && strlen(lines) < LARGEST_ANSWER ? lines : NULL;
}

static kernel_answers ask_about_kernel(cl_program built, const char *name)
{
    const cl_icd_dispatch *cl = &layer.next;
    kernel_answers answers = {name, .attributes = ""};
    cl_kernel kernel = cl->clCreateKernel(built, name, NULL);
    size_t size = 0;
    if (!kernel)
        return answers;
    if (cl->clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, 0, NULL, &size) == CL_SUCCESS) {
        char *attributes = allocate(size + 1);
        cl->clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, size, attributes, NULL);
        answers.attributes = attributes;
    }
    answers.withholds_arguments =
        cl->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, &size) == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    cl_uint count = 0;
    cl->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    answers.error_past_last = (uint32_t)-cl->clGetKernelArgInfo(kernel, count, CL_KERNEL_ARG_NAME, 0, NULL, &size);
    cl->clReleaseKernel(kernel);
    return answers;
}

static void ask_driver(recorded_build *build, cl_program built, cl_device_id device)
{
    build_answers *answers = &build->answers;
    answers->log = adopt_text(clb_build_log(&layer.next, built, device));
    if (build->trouble)
        return;
    strings names = split(adopt_text(clb_kernel_names(&layer.next, built)), ";");
    answers->kernel_count = (uint32_t)names.count;
    answers->kernels = allocate(names.count * sizeof *answers->kernels);
    for (size_t k = 0; k < names.count; k++)
        answers->kernels[k] = ask_about_kernel(built, names.items[k]);
    for (uint32_t i = 0; i < build->unit_count; i++)
        if (!(build->units[i].macros = ask_for_macros(&build->units[i], device)))
            build->trouble = "its driver would not say which macros it defines";
}

static void record_for(recorded_build build, cl_program built, const clb_profile *profile, cl_device_id device)
{
    uint64_t setting = clb_hash_text(profile->identity, build.trouble != NULL);
    const char *path = format("%s/%016llx-%016llx" RECORDED_SUFFIX, layer.recording,
                              (unsigned long long)build_content_hash(&build), (unsigned long long)setting);
    double seconds = 1e-6 * (double)build.answers.microseconds;
    if (access(path, F_OK) == 0) {
        note(EVENT_KNOWN, 0, seconds, "");
        return;
    }
    build.identity = profile->identity;
    build.profile = profile_to_text(profile);
    ask_driver(&build, built, device);
    // Another thread or process may write the same build meanwhile; either's will do.
    buffer bytes = container_bytes(&recorded_format, &build);
    clb_folder_create(layer.recording);
    errno = EPERM;
    if (clb_folder_is_own(layer.recording) && clb_file_replace(path, bytes.data, bytes.size, "", 0))
        note(EVENT_RECORDED, 0, seconds, program_name(&build.answers, build_key(&build)));
    else
        note(EVENT_ERROR, 0, 0, format("cannot write to the recording %s: %s", layer.recording, strerror(errno)));
}

void record_build(recorded_build *build, cl_program built, device_list devices)
{
    strings done = {0};
    FOR_EACH (id, devices) {
        clb_profile profile;
        if (clb_profile_query(&profile, &layer.next, *id, NULL) &&
            strings_add_once(&done, format("%s", profile.identity)))
            record_for(*build, built, &profile, *id);
        clb_profile_free(&profile);
    }
}
