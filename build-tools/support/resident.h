// A tool that stays resident starts once, and then forks for each job. Every job so begins in the same state, and
// none pays for loading LLVM, which takes several times as long as compiling a typical kernel.
#ifndef SUPPORT_RESIDENT_H
#define SUPPORT_RESIDENT_H

// Holds the tool's argv[0], so that neither a script's shell nor the tool's own children take it for theirs.
#define RESIDENT_VARIABLE "CLBAKE_RESIDENT"

// A byte on the socket starts a job, and the answer is its status from wait(). The file holds its words, each
// followed by a zero. The last is the library that makes other people's tools resident.
enum { RESIDENT_SOCKET = 3, RESIDENT_WORDS, RESIDENT_LIBRARY, RESIDENT_DESCRIPTORS };

// Call first in main. If the tool was asked to stay, this returns once for each job, in a fresh process, with the
// job's words. `prepare`, unless NULL, runs before each in the process that stays, and jobs inherit what it makes.
void stay_resident(int *argc, char ***argv, void (*prepare)(int argc, char **argv));

#endif
