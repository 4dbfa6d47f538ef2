#include "support/files.h"

#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct staged_output {
    const char *path, *temporary;
    buffer direct; // for a device or a pipe, which cannot be renamed over
} staged_output;

// Recursive, because a failure while it is held leads to files_clean_up.
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static char scratch_folder[CLB_PATH_SIZE];
static bool keeping_scratch;
static unsigned scratch_count;
static ARRAY(staged_output) staged;

buffer read_file(const char *path, size_t limit)
{
    uint64_t size = 0;
    FILE *file = clb_file_open(path, &size);
    if (!file)
        fatal("cannot read %s: %s", path, errno == EINVAL ? "not a regular file" : strerror(errno));
    if (size > limit)
        fatal("%s has %llu bytes, and the limit is %zu MiB", path, (unsigned long long)size, limit >> 20);
    buffer contents = {allocate(size + 1), size, size + 1};
    if (fread(contents.data, 1, size, file) != size)
        fatal("cannot read %s: %s", path, ferror(file) ? strerror(errno) : "it shrank");
    fclose(file);
    return contents;
}

static void write_as(const char *path, const char *shown, const char *mode, const void *data, size_t size)
{
    FILE *file = fopen(path, mode);
    if (!file || (size && fwrite(data, 1, size, file) != size) || fclose(file) != 0)
        fatal("cannot write %s: %s", shown, strerror(errno));
}

void write_file(const char *path, const void *data, size_t size)
{
    pthread_mutex_lock(&mutex);
    write_as(path, path, "wbe", data, size);
    pthread_mutex_unlock(&mutex);
}

static void make_parents(const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(format("%.*s", (int)(slash - path), path), 0777);
}

void scratch_keep_in(const char *folder)
{
    make_parents(format("%s/", folder));
    if (!realpath(folder, scratch_folder))
        fatal("cannot use the folder %s: %s", folder, strerror(errno));
    keeping_scratch = true;
}

bool scratch_is_kept(void)
{
    return keeping_scratch;
}

static void make_scratch_folder(void)
{
    if (*scratch_folder)
        return;
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : "/tmp";
    const char *made = mkdtemp(format("%s/clbake-XXXXXX", parent));
    if (!made)
        fatal("cannot make a temporary folder in %s: %s", parent, strerror(errno));
    snprintf(scratch_folder, sizeof scratch_folder, "%s", made);
}

const char *scratch_folder_to_remove(void)
{
    pthread_mutex_lock(&mutex);
    make_scratch_folder();
    pthread_mutex_unlock(&mutex);
    return keeping_scratch ? NULL : scratch_folder;
}

const char *scratch_path(const char *name)
{
    pthread_mutex_lock(&mutex);
    make_scratch_folder();
    const char *path = format("%s/%u-%s", scratch_folder, ++scratch_count, name);
    pthread_mutex_unlock(&mutex);
    return path;
}

const char *scratch_file(const char *name, buffer contents)
{
    const char *path = scratch_path(name);
    write_file(path, contents.data, contents.size);
    return path;
}

void output_stage(const char *path, const void *data, size_t size)
{
    pthread_mutex_lock(&mutex);
    arena *callers = arena_switch(NULL);
    path = format("%s", path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !same(path, "-") && S_ISDIR(status.st_mode))
        fatal("cannot write %s: %s", path, strerror(EISDIR));
    if (same(path, "-") || (exists && !S_ISREG(status.st_mode))) {
        PUSH(&staged, (staged_output){path, NULL, buffer_copy(data, size)});
    } else {
        // A symbolic link is followed, not replaced.
        const char *real = exists ? realpath(path, allocate(CLB_PATH_SIZE)) : NULL;
        const char *final = real ? real : path;
        const char *temporary =
            format("%.*s.clbake-%d-%zu", (int)(base_name(final) - final), final, getpid(), staged.count);
        make_parents(final);
        PUSH(&staged, (staged_output){.path = final, .temporary = temporary});
        write_as(temporary, path, "wbxe", data, size);
    }
    arena_switch(callers);
    pthread_mutex_unlock(&mutex);
}

void outputs_commit(void)
{
    FOR_EACH (output, staged)
        if (same(output->path, "-")) {
            if (fwrite(output->direct.data, 1, output->direct.size, stdout) != output->direct.size || fflush(stdout))
                fatal("cannot write to standard output: %s", strerror(errno));
        } else if (!output->temporary) {
            write_as(output->path, output->path, "wbe", output->direct.data, output->direct.size);
        }
    pthread_mutex_lock(&mutex);
    FOR_EACH (output, staged)
        if (output->temporary && rename(output->temporary, output->path) != 0)
            fatal("cannot write %s: %s", output->path, strerror(errno));
    staged.count = 0;
    pthread_mutex_unlock(&mutex);
}

void output_protect(const char *output, strings inputs)
{
    struct stat written, read;
    if (stat(output, &written) != 0)
        return;
    FOR_EACH (input, inputs)
        if (stat(*input, &read) == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino)
            usage_error("the output %s would overwrite the input %s", output, *input);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void remove_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void files_clean_up(void)
{
    pthread_mutex_lock(&mutex);
    FOR_EACH (output, staged)
        if (output->temporary)
            unlink(output->temporary);
    if (*scratch_folder && !keeping_scratch)
        remove_folder(scratch_folder);
}
