#include "support/lifetime.h"

#include "support/files.h"
#include "support/slots.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t fatal_signals;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
// It leads the process group of all tools. So an interrupt reaches us alone, and one signal stops all that they start.
static pid_t guardian;

static void clean_up(void)
{
    // The mutex stays held, so no tool starts after this and no thread reports the deaths as crashes.
    pthread_mutex_lock(&mutex);
    if (guardian) {
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        kill(-guardian, SIGKILL);
        while (waitpid(-guardian, NULL, 0) > 0 || errno == EINTR)
            continue;
    }
    slots_end();
    files_clean_up();
}

static void *await_signal(void *unused)
{
    int number = SIGTERM;
    sigwait(&fatal_signals, &number);
    clean_up();
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &fatal_signals, NULL);
    raise(number);
    return unused;
}

void lifetime_start(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigemptyset(&fatal_signals);
    for (size_t i = 0; i < COUNT(numbers); i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&fatal_signals, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &fatal_signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, await_signal, NULL) != 0)
        fatal("cannot start a thread");
    pthread_detach(thread);
    atexit(clean_up);
}

// Nothing is ever written to the pipe, so the read ends only when the command has.
static _Noreturn void guard(int pipe_end, const char *scratch)
{
    setpgid(0, 0);
    dup2(pipe_end, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    for (char byte; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;)
        continue;
    signal(SIGTERM, SIG_IGN);
    kill(0, SIGTERM);
    if (scratch)
        remove_folder(scratch);
    kill(0, SIGKILL);
    _exit(EXIT_FAILURE);
}

// Returns 0 or an error number.
static int start_guardian(const char *scratch)
{
    int ends[2];
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        return errno;
    if (child == 0)
        guard(ends[0], scratch);
    setpgid(child, child);
    close(ends[0]);
    guardian = child;
    return 0;
}

pid_t start_child(const char *const *argv, const posix_spawn_file_actions_t *actions, const char *const *environment)
{
    const char *scratch = scratch_folder_to_remove();
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    pthread_mutex_lock(&mutex);
    int failure = guardian ? 0 : start_guardian(scratch);
    posix_spawnattr_setpgroup(&attributes, guardian);
    if (!failure)
        failure = posix_spawn(&child, argv[0], actions, &attributes, (char *const *)argv, (char *const *)environment);
    pthread_mutex_unlock(&mutex);
    posix_spawnattr_destroy(&attributes);
    if (failure)
        fatal("cannot run %s: %s", argv[0], strerror(failure));
    return child;
}

void stop_if_ending(void)
{
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
}
