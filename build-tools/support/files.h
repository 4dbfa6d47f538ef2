// Reading inputs, scratch files, and outputs that appear whole or not at all.
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include "support/text.h"

// Reads a regular file of at most `limit` bytes. The data is followed by a zero.
buffer read_file(const char *path, size_t limit);
void write_file(const char *path, const void *data, size_t size);

// A fresh path that ends in `name`, in a folder that is removed when the process ends.
const char *scratch_path(const char *name);
// Uses this folder instead, and keeps it.
void scratch_keep_in(const char *folder);
bool scratch_is_kept(void);
// Writes a fresh scratch file, and returns its path.
const char *scratch_file(const char *name, buffer contents);

// Outputs are written beside their final names, then all renamed by outputs_commit. Missing folders are made.
// "-" is standard output.
void output_stage(const char *path, const void *data, size_t size);
void outputs_commit(void);
// Fails if `output` is the same file as one of the inputs.
void output_protect(const char *output, strings inputs);

// Removes scratch files and uncommitted outputs. No other thread can make one afterwards.
void files_clean_up(void);
// The scratch folder, made if need be, for another process to remove; NULL if it is to be kept.
const char *scratch_folder_to_remove(void);
void remove_folder(const char *path);

#endif
