/* Text for people. It is UTF-8, except that a file's name keeps whatever bytes it has. */
#ifndef SITU_BASE_TEXT_H
#define SITU_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/*
 * As vsnprintf, but names from a class file or from JNI, which write a character past U+FFFF as two
 * surrogates, become UTF-8; and text that does not fit is cut between characters.
 */
void text_format_list(char *to, size_t room, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
void text_format(char *to, size_t room, const char *format, ...) __attribute__((format(printf, 3, 4)));

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
