// A driver's own binaries, made by loading a portable image, or else the source, on a device of this machine.
#include "bundle/stored.h"
#include "driver/kinds.h"
#include "pipeline/toolchain.h"
#include "support/files.h"
#include "support/jobs.h"
#include "support/progress.h"
#include "support/slots.h"
#include "targets/native/driver.h"
#include "targets/target.h"

#include <string.h>

enum { TELLING_LINE = 12, LINES_TRIED = 64 };

// The whole program or one module, on its way through the driver.
typedef struct piece {
    clb_part *part;
    const char *sizes[2]; // PoCL's forms of it, for large ranges and for small
    stage stage;          // its input is a bundle of the piece alone
    driver_binary binary; // empty until it is made
} piece;

// Pieces that one process builds, since a driver can take longer to start than to build one.
typedef struct batch {
    const exploration *exploration;
    ARRAY(piece *) pieces;
} batch;

static const target_kind *basis(const request *asked)
{
    if (asked->native_from_source)
        return &source_target;
    if (clb_kind_named("spirv")->taken_by(asked->native_device))
        return &spirv_target;
    return asked->native_device->spir_llvm >= CLBAKE_LLVM ? &spir_target : &source_target;
}

// PoCL compiles a kernel again for each local size, for a zero offset or not, and for ranges over 65535 or not.
static const char *pocl_specialisations(const request *asked, const clb_image *alone, bool small)
{
    strings sizes = {0}, forms = {0};
    bool tails = false;
    strings_extend(&sizes, asked->local_sizes);
    for (const clb_kernel_entry *kernel = alone->kernels; kernel && kernel < alone->kernels + alone->kernel_count;
         kernel++) {
        const uint32_t *required = kernel->hints.required_size;
        strings_add_once(&sizes, required[0] ? format("%u,%u,%u", required[0], required[1], required[2])
                                             : format("%d,1,1", CLB_CPU_GROUP));
        tails |= !required[0] && kernel->facts.ignores_group && kernel->facts.ignores_range;
    }
    FOR_EACH (size, sizes)
        PUSH(&forms, format("%s-goffs0%s", strings_join(split(*size, ","), "-"), small ? "-smallgrid" : ""));
    if (tails && small)
        ADD(&forms, "1-1-1-smallgrid", "1-1-1-goffs0-smallgrid");
    return strings_join(forms, ",");
}

// `number` counts from 1 in the modules, and is 0 for the whole program.
static piece piece_of(image_job *job, uint32_t number)
{
    const request *asked = job->compilation->exploration->request;
    piece made = {number ? &job->image.modules[number - 1].part : &job->image.part, .sizes = {"", ""}};
    clb_image alone = job->image;
    alone.part = *made.part;
    alone.variant = "";
    alone.module_count = alone.kernel_count = 0;
    alone.kernels = NULL;
    for (const clb_kernel_entry *each = job->image.kernels; each && each < job->image.kernels + job->image.kernel_count;
         each++)
        if (!*each->omitted && (!number || each->module == number))
            (void)APPEND(alone.kernels, alone.kernel_count, *each);
    const clb_form *form = number ? &job->image.modules[number - 1].form : NULL;
    if (form && *form->kernel)
        (void)APPEND(alone.kernels, alone.kernel_count,
                     (clb_kernel_entry){.hints.required_size = {form->group_along, form->group_across, 1}});
    for (int small = 0; asked->native_device->quirks.compiles_per_local_size && small < 2; small++)
        made.sizes[small] = pocl_specialisations(asked, &alone, small);
    alone.kernel_count = 0; // what was proved names lines, which an edit elsewhere would move
    made.stage.input = bundle_bytes(&(clb_bundle){.name = asked->sources.items[0], .image_count = 1, .images = &alone});
    ADD(&made.stage.settings, "native", asked->native_device->identity, made.sizes[1]);
    message_decode(driver_binary_fields, &made.binary,
                   stage_recall(job->compilation->exploration->stages, &made.stage));
    return made;
}

static void run_batch(void *item)
{
    const batch *each = item;
    const request *asked = each->exploration->request;
    driver_input input = {0};
    FOR_EACH (member, each->pieces)
        PUSH(&input.bundles, part_of((*member)->stage.input));
    // One PoCL process makes only one of a size's small and large forms, but its binary takes in all that is in the
    // cache.
    const char *output = scratch_path("native"), *cache = scratch_path("pocl");
    command driver = {.input = message_encode(driver_input_fields, &input)};
    ADD(&driver.argv, own_path(), DRIVER_COMMAND, asked->native_number, output);
    for (int small = !asked->native_device->quirks.compiles_per_local_size; small < 2; small++) {
        driver.environment = (strings){0};
        ADD(&driver.environment, "CLBAKE_CACHE=off",
            "CLBAKE_IMAGE=", "CLBAKE_PROFILE=", "CLBAKE_LOG=", "POCL_KERNEL_CACHE=1",
            format("POCL_CACHE_DIR=%s", cache),
            format("POCL_BINARY_SPECIALIZE_WG=%s", each->pieces.items[0]->sizes[small]));
        outcome result = run(driver);
        if (!result.ok)
            fatal("%s could not build a native image:\n%s", asked->native_device->name, result.errors.data);
    }
    driver_output made = {0};
    if (!message_decode(driver_output_fields, &made, read_file(output, SIZE_MAX)) ||
        made.binaries.count != each->pieces.count)
        die_of_tool(driver, "gave no binaries", "");
    for (size_t i = 0; i < each->pieces.count; i++) {
        piece *member = each->pieces.items[i];
        member->binary = made.binaries.items[i];
        stage_remember(each->exploration->stages, &member->stage,
                       message_encode(driver_binary_fields, &member->binary));
        progress_advance();
    }
}

static void build_pieces(const exploration *search, piece *pieces, size_t count)
{
    size_t largest = count / (2 * processor_count()) + 1;
    ARRAY(batch) batches = {0};
    for (piece *each = pieces; each < pieces + count; each++) {
        if (each->binary.bytes.size)
            continue;
        // The whole program is as much work as all the rest, and has a process to itself.
        batch *home = NULL;
        FOR_EACH (known, batches)
            if (known->pieces.count < largest && known->pieces.items[0] != pieces &&
                same(known->pieces.items[0]->sizes[1], each->sizes[1]))
                home = known;
        if (!home) {
            PUSH(&batches, (batch){.exploration = search});
            home = &batches.items[batches.count - 1];
        }
        PUSH(&home->pieces, each);
        progress_expect(1);
    }
    side_by_side(run_batch, batches.items, batches.count, sizeof *batches.items);
}

static bool holds_source(buffer binary, buffer source)
{
    unsigned tried = 0;
    for (const char *file = source.data; file && file < source.data + source.size; file += strlen(file) + 1) {
        strings lines = split(file, "\r\n");
        FOR_EACH (line, lines) {
            const char *code = *line + strspn(*line, " \t");
            if (strlen(code) < TELLING_LINE || !strpbrk(code, "(;") || ++tried > LINES_TRIED)
                continue;
            if (memmem(binary.data, binary.size, code, strlen(code)))
                return true;
        }
    }
    return false;
}

static void complete(image_job *job)
{
    const request *asked = job->compilation->exploration->request;
    clb_image *image = &job->image;
    size_t count = image->module_count + 1;
    piece *pieces = allocate(count * sizeof *pieces);
    for (uint32_t number = 0; number < count; number++)
        pieces[number] = piece_of(job, number);
    build_pieces(job->compilation->exploration, pieces, count);
    if (basis(asked) == &source_target && !request_has_target(asked, &source_target) &&
        holds_source(bytes_in(pieces[0].binary.bytes), bytes_in(image->part)))
        fatal(
            "the binary that %s makes contains the source text of %s. To ship it all the same, add source to --target",
            asked->native_device->name, asked->sources.items[0]);
    for (const piece *each = pieces; each < pieces + count; each++)
        *each->part = each->binary.bytes;
    if (basis(asked) != &spirv_target)
        image->options = strings_join(options_of(job->compilation)->driver, " ");
    image->driver = asked->native_device->identity;
    image->features = "";
    image->format_version = 0;
    image->producer = format("the driver, from %s", basis(asked)->name);
    // From source, the driver's own macros may have left a kernel out.
    strings built = split(pieces[0].binary.kernels, ";");
    for (clb_kernel_entry *kernel = image->kernels; kernel && kernel < image->kernels + image->kernel_count; kernel++)
        if (!*kernel->omitted && !strings_have(built, kernel->name))
            kernel->omitted = "the driver did not build it";
}

const target_kind native_target = {"native", &spir_family, .complete = complete, .basis = basis};
