// clbake check, build, compile and compile-commands.
#include "command/command.h"

#include "pipeline/checking.h"
#include "pipeline/views.h"
#include "support/files.h"
#include "targets/target.h"

#include <stdlib.h>

int run_check(const char *const *words)
{
    compile_options given = parse_compile_options(words, "check");
    diagnostics found = check_sources(&given.request);
    print_diagnostics(&found, given.json);
    return found.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int build_and_write(const compile_options *given)
{
    program built = {.request = &given->request};
    output_protect(given->paths.output, given->request.sources);
    program_build(&built);
    print_diagnostics(&built.diagnostics, given->json);
    if (built.diagnostics.failed)
        return EXIT_FAILURE;
    write_outputs(&built, &given->paths);
    return EXIT_SUCCESS;
}

int run_build(const char *const *words)
{
    compile_options given = parse_compile_options(words, "build");
    return build_and_write(&given);
}

int run_compile(const char *const *words)
{
    compile_options given = parse_compile_options(words, "compile");
    request *asked = &given.request;
    if (asked->targets.count - asked->fallback_count != 1 || request_has_target(asked, &source_target) ||
        *asked->variants.items[0].name)
        usage_error("compile makes one image, for one target; for several, for source or for --variant, use build");
    request_one_image(asked);
    if (given.only_preprocess)
        return write_preprocessed(asked, given.paths.output) ? EXIT_SUCCESS : EXIT_FAILURE;
    return build_and_write(&given);
}

int run_compile_commands(const char *const *words)
{
    compile_options given = parse_compile_options(words, "compile-commands");
    update_compile_commands(&given.request, given.paths.output);
    return EXIT_SUCCESS;
}
