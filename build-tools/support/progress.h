// A line on the terminal that shows how far a long piece of work has come. Short ones, files and pipes get none.
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include <stddef.h>

// Until progress_end, counts steps, of which `units` is the plural. Where calls nest, the outermost names them.
void progress_begin(const char *units);
void progress_expect(size_t more_steps);
void progress_advance(void);
void progress_end(void);

#endif
