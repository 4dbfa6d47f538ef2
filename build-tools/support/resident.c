#include "support/resident.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// The list and its text are one allocation.
static char **read_words(int *count)
{
    struct stat status;
    size_t size = fstat(RESIDENT_WORDS, &status) == 0 ? (size_t)status.st_size : 0;
    char **words = size ? calloc(size + 1, sizeof *words + 1) : NULL;
    char *text = words ? (char *)(words + size + 1) : NULL;
    if (!text || pread(RESIDENT_WORDS, text, size, 0) != (ssize_t)size)
        _exit(EXIT_FAILURE);
    *count = 0;
    for (char *word = text; word < text + size; word += strlen(word) + 1)
        words[(*count)++] = word;
    return words;
}

void stay_resident(int *argc, char ***argv, void (*prepare)(int argc, char **argv))
{
    const char *asked = getenv(RESIDENT_VARIABLE);
    if (!asked || !*argc || strcmp(asked, **argv) != 0)
        return;
    unsetenv(RESIDENT_VARIABLE);
    for (char start; read(RESIDENT_SOCKET, &start, 1) == 1;) {
        *argv = read_words(argc);
        if (prepare)
            prepare(*argc, *argv);
        pid_t job = fork();
        if (job == 0) {
            close(RESIDENT_SOCKET);
            return;
        }
        int status = 0;
        while (job > 0 && waitpid(job, &status, 0) < 0 && errno == EINTR)
            continue;
        free((void *)*argv);
        if (job < 0 || write(RESIDENT_SOCKET, &status, sizeof status) != sizeof status)
            _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
}
