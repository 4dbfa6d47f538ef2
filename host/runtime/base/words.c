#include "base/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void clb_append(char *text, size_t capacity, const char *format, ...)
{
    size_t used = strlen(text);
    va_list args;
    va_start(args, format);
    vsnprintf(text + used, capacity - used, format, args);
    va_end(args);
}

bool clb_has_word(const char *list, const char *word, size_t length)
{
    while (*list) {
        size_t size = strcspn(list, " ;");
        if (size == length && memcmp(list, word, length) == 0)
            return true;
        list += size + (list[size] != 0);
    }
    return false;
}

const char *clb_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool clb_setting_on(const char *name)
{
    const char *value = clb_setting(name);
    return value && strcmp(value, "0") != 0;
}
