// clbake debug: runs a program on Oclgrind, which by itself never fails for what it finds.
#include "command/command.h"

#include "packs/host.h"
#include "pipeline/toolchain.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const tool oclgrind = {"oclgrind", "CLBAKE_OCLGRIND", .package = "Debian's oclgrind"};

typedef struct findings {
    FILE *log;
    bool any, lack_lines;
} findings;

static void *show_findings(void *argument)
{
    findings *found = argument;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, found->log) >= 0;) {
        fputs(line, stderr);
        found->any = true;
        found->lack_lines |= strstr(line, "Debugging information not available") != NULL;
    }
    free(line);
    return NULL;
}

// Signals are for the thread that passes them on to the program.
static pthread_t start_showing(findings *found)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t reader;
    if (pthread_create(&reader, NULL, show_findings, found) != 0)
        fatal("cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return reader;
}

int run_debug(const char *const *words)
{
    strings options = {0}, argv = {0};
    while (*words && !same(*words, "--"))
        PUSH(&options, *words++);
    if (!*words || !words[1])
        usage_error("debug needs a program to run, after --");

    // Each context opens the log afresh, which would empty a file.
    int ends[2];
    findings found = {.log = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL};
    if (!found.log)
        fatal("cannot make a pipe");
    ADD(&argv, tool_path(&oclgrind), "--data-races", "--log", format("/proc/%d/fd/%d", getpid(), ends[1]));
    strings_extend(&argv, options);
    strings_add(&argv, words + 1);
    unsetenv("CLBAKE_DEVICE");
    unsetenv("CLBAKE_IMAGE");
    setenv("CLBAKE_FORMS", "off", true);

    pthread_t reader = start_showing(&found);
    hosted run = {.status = run_and_relay(argv.items)};
    close(ends[1]);
    pthread_join(reader, NULL);
    fclose(found.log);
    if (found.lack_lines)
        fprintf(stderr, "clbake: note: build the kernels with -g -cl-opt-disable to see each fault's file and line\n");
    if (found.any)
        fprintf(stderr, "clbake: error: Oclgrind found faults in the kernels of %s\n", words[1]);
    end_like(&run, found.any);
}
