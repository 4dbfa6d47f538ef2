// clbake record and clbake run.
#include "command/command.h"

#include "layer/format/journal.h"
#include "packs/bake.h"
#include "packs/host.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The program starts after "--", or at the first word that is no option.
static bool take_program(const char *const **words, const char *command)
{
    bool marked = **words && same(**words, "--");
    *words += marked;
    if (!**words)
        usage_error("%s needs a program to run, after --", command);
    return marked || ***words != '-';
}

static const char *absolute(const char *path)
{
    const char *real = realpath(path, allocate(CLB_PATH_SIZE));
    if (!real)
        fatal("cannot read %s: %s", path, strerror(errno));
    return real;
}

static void print_all(const char *kind, strings texts)
{
    FOR_EACH (text, texts)
        fprintf(stderr, "clbake: %s: %s\n", kind, *text);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void note_binaries(const hosted *run)
{
    if (run->binary.count)
        fprintf(stderr,
                "clbake: note: %zu program%s came from no source, as from the program's own cache of binaries\n",
                run->binary.count, plural(run->binary.count));
}

// A recording holds the user's source. A folder with other things in it is not ours to close to others.
static void make_private_folder(const char *path)
{
    clb_folder_create(path);
    int cause = errno;
    DIR *folder = opendir(path);
    if (!folder)
        fatal("cannot make the recording %s, which is a folder: %s", path, strerror(errno == ENOENT ? cause : errno));
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (*entry->d_name != '.' && !strstr(entry->d_name, RECORDED_SUFFIX))
            fatal("%s is not a recording, since it holds %s; name a new folder", path, entry->d_name);
    closedir(folder);
    if (!clb_folder_is_own(path) || chmod(path, S_IRWXU) != 0)
        fatal("the recording %s belongs to another user, or cannot be made private", path);
}

int run_record(const char *const *words)
{
    const char *recording = NULL;
    while (!take_program(&words, "record"))
        if (!take_value(&words, "-o", &recording))
            usage_error("unknown option '%s'", *words);
    if (!recording)
        usage_error("record needs -o RECORDING");
    make_private_folder(recording);
    hosted run = host_program(words, RECORDING_VARIABLE, absolute(recording));
    print_all("error", run.error.texts);
    size_t all = recording_files(recording).count;
    if (!run.start.count)
        fprintf(stderr, "clbake: warning: nothing was recorded: %s\n", why_no_layer);
    else
        fprintf(stderr, "clbake: recorded %zu build%s; %s now has %zu\n", run.recorded.count + run.known.count,
                plural(run.recorded.count + run.known.count), recording, all);
    note_binaries(&run);
    end_like(&run, run.error.count);
}

static void print_report(const hosted *run)
{
    double serving = run->hit.seconds + run->load.seconds;
    fprintf(stderr, "clbake: %zu hit%s in %.1f ms, %zu miss%s in %.1f ms; %.1f ms saved against the recorded builds\n",
            run->hit.count, plural(run->hit.count), 1e3 * serving, run->miss.count, run->miss.count == 1 ? "" : "es",
            1e3 * run->miss.seconds, 1e3 * (run->hit.drivers_seconds - serving));
    note_binaries(run);
}

int run_run(const char *const *words)
{
    const char *path = NULL;
    bool strict = false, report = false;
    while (!take_program(&words, "run"))
        if (!take_value(&words, "--pack", &path) && !take_flag(&words, "--strict", &strict) &&
            !take_flag(&words, "--report", &report))
            usage_error("unknown option '%s'", *words);
    if (!path)
        usage_error("run needs --pack PACK");
    pack opened;
    const char *whole_path = absolute(path), *problem = pack_open(&opened, path);
    if (problem && strict)
        fatal("%s %s", path, problem);
    if (problem)
        fprintf(stderr, "clbake: warning: %s %s; the driver will build every program\n", path, problem);
    else
        close(opened.file);
    hosted run = host_program(words, PACK_VARIABLE, whole_path);
    if (strict || report)
        print_all("miss", run.miss.texts);
    if (report)
        print_report(&run);
    if (!run.start.count)
        fprintf(stderr, "clbake: %s: nothing was served: %s\n", strict ? "error" : "warning", why_no_layer);
    if (strict && run.miss.count)
        fprintf(stderr, "clbake: error: --strict was given, and %s did not serve %zu build%s\n", path, run.miss.count,
                plural(run.miss.count));
    end_like(&run, strict && (run.miss.count || !run.start.count));
}
