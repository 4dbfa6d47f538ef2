// Running tools by argv.
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/text.h"

// Call first in main. From then on, an exit or a fatal signal stops all tools and removes temporary files.
void process_start(char **argv);
// Prints each command to standard error.
void process_set_verbose(void);

typedef struct command {
    strings argv;
    buffer input;
    strings environment; // NAME=VALUE, over the inherited ones
    bool may_crash;      // then a crash is only a failure
    // Unless 0, the tool stays resident (support/resident.h) for all commands that start with so many same words.
    size_t resident_words;
    const char *preload; // the library that makes it resident, unless it calls stay_resident itself
} command;

typedef struct outcome {
    bool ok;
    buffer output, errors;
} outcome;

// Waits for a slot (support/slots.h). A crash is fatal, and is reported with the command.
outcome run(command what);
// Lets a resident tool load its libraries while its input is still being made. `what` should do nothing.
void start_early(command what);
// Like `run`, and a failure is fatal too.
outcome run_or_die(command what);
_Noreturn void die_of_tool(command what, const char *how, const char *messages);

#endif
