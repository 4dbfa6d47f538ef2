// Which files on disk a unit may include, and whether they are those that it was baked with.
#ifndef LAYER_HEADERS_H
#define LAYER_HEADERS_H

#include "layer/format/pack.h"

// Sets the unit's `folder` and `headers`: each file of an included name, in every folder that a driver may search.
// Where a macro spells the name, any word of a definition that names a file counts.
void find_headers(build_unit *unit);

// Returns NULL, or the path of a header that is present and differs.
const char *changed_header(const pack_unit *baked, const build_unit *unit);

// False unless it is a regular file of a source's size, and readable.
bool read_header(header_file *header, const char *path);
// An absolute path with no "." or "..", whether or not it exists.
const char *plain_path(const char *folder, const char *path);

// A -D, -U or -I with its value, or with a letter of 0, any other word.
typedef struct unit_option {
    char letter;
    const char *value;
} unit_option;

typedef ARRAY(unit_option) unit_options;
unit_options options_in(const char *options);
strings option_values(const char *options, char letter);

#endif
