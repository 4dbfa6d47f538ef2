#include "packs/host.h"

#include "base/platform.h"
#include "layer/format/journal.h"
#include "layer/front/front.h"
#include "pipeline/toolchain.h"
#include "support/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 }; // as in a shell

static const tool layer_library = {.file = "clbake-layer.so"}, front_library = {.file = "clbake-front.so"};

const char why_no_layer[] =
    "the program never loaded the layer. It used no OpenCL device, or it clears its environment, or it has a loader of "
    "its own that takes no layers. In the last case, put that loader's folder in LD_LIBRARY_PATH, so that clbake sees "
    "it";

// Makes `value` the first of a list of paths.
static void put_first(const char *variable, const char *value)
{
    const char *others = getenv(variable);
    if (strchr(value, ':'))
        fatal("%s cannot name %s, since that has a colon in it", variable, value);
    setenv(variable, others && *others ? format("%s:%s", value, others) : value, true);
}

// The loader that programs will find, if it is one that ignores OPENCL_LAYERS.
static const char *loader_without_layers(void)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL);
    void *function = loader ? dlsym(loader, "clGetPlatformIDs") : NULL;
    Dl_info found;
    const char *path = function && dladdr(function, &found) ? realpath(found.dli_fname, allocate(CLB_PATH_SIZE)) : NULL;
    if (!path)
        return NULL;
    buffer code = read_file(path, SIZE_MAX);
    return memmem(code.data, code.size, "clInitLayer", strlen("clInitLayer")) ? NULL : path;
}

static void link_in(const char *folder, const char *name, const char *file)
{
    if (symlink(file, format("%s/%s", folder, name)) != 0)
        fatal("cannot make a link in %s: %s", folder, strerror(errno));
}

static void arrange_for_layer(void)
{
    const char *loader = loader_without_layers();
    put_first("OPENCL_LAYERS", tool_path(&layer_library));
    if (!loader)
        return;
    const char *folder = scratch_path("loader");
    clb_folder_create(folder);
    link_in(folder, FRONT_REAL_LOADER, loader);
    link_in(folder, "libOpenCL.so.1", tool_path(&front_library));
    link_in(folder, "libOpenCL.so", tool_path(&front_library));
    put_first("LD_LIBRARY_PATH", folder);
    setenv(FRONT_LAYER_VARIABLE, tool_path(&layer_library), true);
}

static _Noreturn void become(const char *const *argv, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent)
        execvp(argv[0], (char *const *)argv);
    int cause = errno;
    fprintf(stderr, "clbake: error: cannot run %s: %s\n", argv[0], strerror(cause));
    _exit(cause == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

// The program stays in our process group, so the terminal's signals reach it directly. Others are passed on.
int run_and_relay(const char *const *argv)
{
    sigset_t relayed, inherited;
    sigfillset(&relayed);
    static const int stopping[] = {SIGTSTP, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < COUNT(stopping); i++)
        sigdelset(&relayed, stopping[i]);
    sigprocmask(SIG_BLOCK, &relayed, &inherited);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        fatal("cannot run %s: %s", argv[0], strerror(errno));
    if (child == 0) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &inherited, NULL);
        become(argv, parent);
    }
    int status = 0;
    while (waitpid(child, &status, WNOHANG) != child) {
        siginfo_t sent;
        // A hang-up goes only to the leader of the session, which may be us.
        if (sigwaitinfo(&relayed, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_pid != child &&
            (sent.si_code != SI_KERNEL || sent.si_signo == SIGALRM || (sent.si_signo == SIGHUP && getsid(0) == parent)))
            kill(child, sent.si_signo);
    }
    return status;
}

static void read_journal(hosted *run, const char *path)
{
    const struct {
        const char *event;
        tally *tally;
    } tallies[] = {{EVENT_START, &run->start},   {EVENT_RECORDED, &run->recorded}, {EVENT_KNOWN, &run->known},
                   {EVENT_BINARY, &run->binary}, {EVENT_HIT, &run->hit},           {EVENT_LOAD, &run->load},
                   {EVENT_MISS, &run->miss},     {EVENT_ERROR, &run->error}};
    strings lines = split(read_file(path, SIZE_MAX).data, "\n");
    FOR_EACH (line, lines)
        for (size_t i = 0; i < COUNT(tallies); i++) {
            char *rest = (char *)after(*line, tallies[i].event);
            tally *sum = tallies[i].tally;
            if (!rest)
                continue;
            sum->count++;
            sum->seconds += 1e-6 * (double)strtoll(rest, &rest, 10);
            sum->drivers_seconds += 1e-6 * (double)strtoll(rest, &rest, 10);
            if (*rest && rest[1])
                strings_add_once(&sum->texts, rest + 1);
        }
}

hosted host_program(const char *const *argv, const char *variable, const char *path)
{
    atexit(files_clean_up);
    const char *journal = scratch_file("journal", (buffer){0});
    arrange_for_layer();
    unsetenv(PACK_VARIABLE);
    unsetenv(RECORDING_VARIABLE);
    setenv(variable, path, true);
    setenv(JOURNAL_VARIABLE, journal, true);
    hosted run = {.status = run_and_relay(argv)};
    read_journal(&run, journal);
    return run;
}

void end_like(const hosted *run, bool failed)
{
    if (WIFEXITED(run->status))
        exit(WEXITSTATUS(run->status) ? WEXITSTATUS(run->status) : failed);
    files_clean_up();
    int number = WTERMSIG(run->status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    // The program's core file is the one that is wanted.
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}
