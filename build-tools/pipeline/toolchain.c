#include "pipeline/toolchain.h"

#include "base/platform.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const tool describe_tool = {.file = "clbake-describe"};
const tool lower_tool = {.file = "clbake-lower"};
const tool clang_tool = {MATCHING("clang-"), "CLBAKE_CLANG", .package = MATCHING("Debian's clang-")};
const tool translator_tool = {MATCHING("llvm-spirv-"), "CLBAKE_LLVM_SPIRV",
                              .package = MATCHING("Debian's or conda-forge's llvm-spirv-")};
const tool validator_tool = {"spirv-val", "CLBAKE_SPIRV_VAL", .package = "Debian's spirv-tools"};
static const tool resident_library = {.file = "clbake-resident.so"};

// What has been found out about a tool. It lasts as long as the process.
typedef struct located {
    const tool *tool;
    const char *path, *identity;
} located;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, identity_mutex = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(located *) known;

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *own_path(void)
{
    char *self = allocate(CLB_PATH_SIZE);
    if (readlink("/proc/self/exe", self, CLB_PATH_SIZE - 1) < 0)
        fatal("cannot find clbake's own folder, since /proc is not mounted");
    return self;
}

static const char *search(const tool *wanted)
{
    const char *chosen = wanted->variable ? getenv(wanted->variable) : NULL;
    if (chosen && same(chosen, "off"))
        return NULL;
    if (chosen && *chosen && !is_file(chosen))
        fatal("%s names %s, which is not a file; %s comes from %s", wanted->variable, chosen, wanted->file,
              wanted->package);
    if (chosen && *chosen)
        return chosen;

    strings folders = {0};
    const char *self = own_path(), *search_path = getenv("PATH"), *cuda = getenv("CUDA_HOME");
    PUSH(&folders, format("%.*s/helpers", (int)(base_name(self) - self - 1), self));
    if (wanted->folder)
        PUSH(&folders, wanted->folder);
    else if (wanted->package && search_path)
        strings_extend(&folders, split(search_path, ":"));
    if (wanted->in_cuda)
        PUSH(&folders, format("%s/%s", cuda && *cuda ? cuda : "/usr/local/cuda", wanted->in_cuda));
    FOR_EACH (folder, folders) {
        const char *path = format("%s/%s", *folder, wanted->file);
        if (is_file(path))
            return path;
    }
    return NULL;
}

static located *locate(const tool *wanted)
{
    pthread_mutex_lock(&mutex);
    located *found = NULL;
    FOR_EACH (each, known)
        if ((*each)->tool == wanted)
            found = *each;
    if (!found) {
        arena *callers = arena_switch(NULL);
        found = allocate(sizeof *found);
        *found = (located){wanted, .path = search(wanted)};
        PUSH(&known, found);
        arena_switch(callers);
    }
    pthread_mutex_unlock(&mutex);
    return found;
}

const char *tool_find(const tool *wanted)
{
    return locate(wanted)->path;
}

const char *tool_path(const tool *wanted)
{
    const char *path = tool_find(wanted);
    if (!path && wanted->package)
        fatal("cannot find %s: install %s (`make setup` does), or name the file in %s", wanted->file, wanted->package,
              wanted->variable);
    if (!path)
        fatal("cannot find helpers/%s beside %s: this copy of clbake is incomplete, and cannot compile", wanted->file,
              own_path());
    return path;
}

command resident_command(const tool *wanted)
{
    command made = {.resident_words = 1, .preload = wanted->package ? tool_path(&resident_library) : NULL};
    PUSH(&made.argv, tool_path(wanted));
    return made;
}

const char *file_identity(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return format("%llu:%lld:%lld.%ld:%lld.%ld", (unsigned long long)status.st_ino, (long long)status.st_size,
                  (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (long long)status.st_ctim.tv_sec,
                  status.st_ctim.tv_nsec);
}

static const char *identify(const char *program)
{
    // As for ldd, the dynamic loader lists "NAME => PATH (ADDRESS)" for each library, and runs nothing.
    command listing = {.may_crash = true};
    ADD(&listing.argv, program, "--version");
    PUSH(&listing.environment, "LD_TRACE_LOADED_OBJECTS=1");
    strings identities = {0}, lines = split(run(listing).output.data, "\n");
    PUSH(&identities, file_identity(program));
    FOR_EACH (line, lines) {
        const char *arrow = strstr(*line, " => "), *address = strrchr(*line, '(');
        if (arrow && address > arrow + strlen(" => "))
            PUSH(&identities, file_identity(format("%.*s", (int)(address - arrow) - 5, arrow + strlen(" => "))));
    }
    return strings_join(identities, " ");
}

const char *tool_identity(const tool *wanted)
{
    located *found = locate(wanted);
    pthread_mutex_lock(&identity_mutex);
    arena *callers = arena_switch(NULL);
    if (!found->identity)
        found->identity = found->path ? identify(found->path) : "";
    arena_switch(callers);
    pthread_mutex_unlock(&identity_mutex);
    return found->identity;
}
