// Build logs, which quote the source.
#ifndef PACKS_LOGS_H
#define PACKS_LOGS_H

// Without each line that a compiler underlines, the underlining, and the suggestion below it.
const char *log_without_source(const char *log);

#endif
