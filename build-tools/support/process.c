#include "support/process.h"

#include "support/files.h"
#include "support/lifetime.h"
#include "support/resident.h"
#include "support/slots.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// A tool's process. Its standard streams are files in memory, which a resident one uses again for each job.
typedef struct child {
    pid_t id; // 0 once it has ended
    int input, output, errors, words;
    int socket; // negative unless it was asked to stay
    bool busy;
    char *start; // the words that its commands start with
    struct child *next_idle;
} child;

static strings own_argv;
static bool verbose;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static child *idle;

void process_start(char **argv)
{
    strings_add(&own_argv, (const char *const *)argv);
    slots_start();
    lifetime_start();
}

void process_set_verbose(void)
{
    verbose = true;
}

// For people to paste into a shell; never run by us.
static const char *quoted(strings words)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,.:/@%";
    buffer line = {0};
    FOR_EACH (word, words) {
        bool safe = **word && !(*word)[strspn(*word, plain)];
        buffer_print(&line, "%s%s", line.size ? " " : "", safe ? "" : "'");
        for (const char *at = *word; *at; at++)
            buffer_add(&line, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        buffer_print(&line, "%s", safe ? "" : "'");
    }
    return buffer_text(line);
}

static const char *command_line(command what)
{
    const char *input = what.input.size && scratch_is_kept() ? scratch_file("input", what.input) : NULL;
    return input ? format("%s <%s", quoted(what.argv), quoted((strings){&input, 1})) : quoted(what.argv);
}

void die_of_tool(command what, const char *how, const char *messages)
{
    fatal("%s %s. This is a fault in that tool or in clbake, not in your source.\n%s"
          "The command was:\n  %s\nTo repeat it and keep its input files:\n  CLBAKE_KEEP=clbake-files %s",
          base_name(what.argv.items[0]), how, messages, command_line(what), quoted(own_argv));
}

// Moves a new descriptor past the numbers that a child's are given.
static int out_of_the_way(int descriptor)
{
    int moved = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, RESIDENT_DESCRIPTORS);
    if (moved < 0)
        fatal("cannot connect to a tool: %s", strerror(errno));
    close(descriptor);
    return moved;
}

static const char *start_of(command what)
{
    return quoted((strings){what.argv.items, what.resident_words});
}

static child *new_child(command what)
{
    child *fresh = calloc(1, sizeof *fresh);
    if (!fresh || !(fresh->start = strdup(start_of(what))))
        fatal("out of memory");
    int *files[] = {&fresh->input, &fresh->output, &fresh->errors, &fresh->words};
    for (size_t i = 0; i < COUNT(files); i++)
        *files[i] = out_of_the_way(memfd_create("tool", MFD_CLOEXEC));
    fresh->socket = -1;
    return fresh;
}

static void spawn(child *tool, command what)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, tool->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, tool->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, tool->errors, STDERR_FILENO);
    strings environment = {0};
    strings_extend(&environment, what.environment);
    int ends[2] = {-1, -1};
    if (what.resident_words) {
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
        tool->socket = out_of_the_way(ends[0]);
        posix_spawn_file_actions_adddup2(&actions, ends[1] = out_of_the_way(ends[1]), RESIDENT_SOCKET);
        posix_spawn_file_actions_adddup2(&actions, tool->words, RESIDENT_WORDS);
        PUSH(&environment, format(RESIDENT_VARIABLE "=%s", what.argv.items[0]));
    }
    // By its descriptor, since LD_PRELOAD cannot spell a path with a space.
    if (what.preload) {
        posix_spawn_file_actions_addopen(&actions, RESIDENT_LIBRARY, what.preload, O_RDONLY, 0);
        PUSH(&environment, format("LD_PRELOAD=/proc/self/fd/%d", RESIDENT_LIBRARY));
    }
    for (char **setting = environ; *setting; setting++)
        if (!what.preload || !after(*setting, "LD_PRELOAD="))
            PUSH(&environment, *setting);
    tool->id = start_child(what.argv.items, &actions, environment.count ? environment.items : (const char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    if (ends[1] >= 0)
        close(ends[1]);
}

static void set_contents(int descriptor, buffer contents)
{
    if (ftruncate(descriptor, 0) != 0 || lseek(descriptor, 0, SEEK_SET) != 0 ||
        (contents.size && pwrite(descriptor, contents.data, contents.size, 0) != (ssize_t)contents.size))
        fatal("cannot give a tool its input: %s", strerror(errno));
}

static buffer contents_of(int descriptor)
{
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    buffer contents = {allocate(size + 1), size, size + 1};
    if (pread(descriptor, contents.data, size, 0) != (ssize_t)size)
        fatal("cannot read a tool's output: %s", strerror(errno));
    return contents;
}

static void begin(child *tool, command what)
{
    buffer words = {0};
    FOR_EACH (word, what.argv)
        buffer_add(&words, *word, strlen(*word) + 1);
    set_contents(tool->words, words);
    set_contents(tool->input, what.input);
    set_contents(tool->output, (buffer){0});
    set_contents(tool->errors, (buffer){0});
    if (!tool->id)
        spawn(tool, what);
    if (tool->socket >= 0)
        send(tool->socket, "", 1, MSG_NOSIGNAL);
    tool->busy = true;
}

// Returns the status from wait(). A tool that cannot stay, such as a script, has done the job all the same.
static int await_end(child *tool)
{
    int status = 0;
    tool->busy = false;
    if (tool->socket >= 0 &&
        TEMP_FAILURE_RETRY(recv(tool->socket, &status, sizeof status, MSG_WAITALL)) == sizeof status)
        return status;
    TEMP_FAILURE_RETRY(waitpid(tool->id, &status, 0));
    if (tool->socket >= 0)
        close(tool->socket);
    tool->id = 0;
    tool->socket = -1;
    return status;
}

static child *take_child(command what)
{
    const char *start = start_of(what);
    pthread_mutex_lock(&mutex);
    child **link = &idle;
    while (*link && !same((*link)->start, start))
        link = &(*link)->next_idle;
    child *found = *link;
    if (found)
        *link = found->next_idle;
    pthread_mutex_unlock(&mutex);
    return found ? found : new_child(what);
}

static void put_back(child *tool)
{
    pthread_mutex_lock(&mutex);
    tool->next_idle = idle;
    idle = tool;
    pthread_mutex_unlock(&mutex);
}

void start_early(command what)
{
    child *tool = take_child(what);
    if (!tool->id)
        begin(tool, what);
    put_back(tool);
}

outcome run(command what)
{
    slot_take();
    if (verbose || scratch_is_kept()) {
        const char *line = command_line(what);
        if (verbose)
            fprintf(stderr, "%s\n", line);
    }
    child *tool = take_child(what);
    if (tool->busy)
        await_end(tool);
    begin(tool, what);
    int status = await_end(tool);
    stop_if_ending();
    outcome result = {status == 0, contents_of(tool->output), contents_of(tool->errors)};
    put_back(tool);
    slot_give_back();

    // clang catches its own crashes, and exits with 70 or with 128 and the signal.
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    int signal_number = code > 128 && code < 128 + SIGRTMIN ? code - 128 : 0;
    if (!what.may_crash && (signal_number || strstr(result.errors.data, "PLEASE submit a bug report")))
        die_of_tool(what, signal_number ? format("crashed (%s)", strsignal(signal_number)) : "crashed",
                    result.errors.data);
    return result;
}

outcome run_or_die(command what)
{
    outcome result = run(what);
    if (!result.ok)
        die_of_tool(what, "failed", result.errors.data);
    return result;
}
