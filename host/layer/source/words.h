// The identifiers of a unit and its headers: each may be a macro that the driver defines.
#ifndef LAYER_WORDS_H
#define LAYER_WORDS_H

#include "layer/format/recording.h"

typedef struct source_word {
    const char *name;
    bool tested;        // it stands in the condition of an #if or the like
    bool in_definition; // it stands in what a macro is defined as
    bool own;           // the source defines it somewhere
    bool option;        // -D or -U gives it
} source_word;

typedef ARRAY(source_word) source_words;

// Sorted, each once, and without the preprocessor's own, such as __LINE__.
source_words words_of(const build_unit *unit);

#endif
