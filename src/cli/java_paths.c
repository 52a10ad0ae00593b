/*
 * These checks decode a path as the JVM will, by taking on its locale. Where that locale has
 * only ASCII, as in many containers, a path in UTF-8 would be out of Java's reach, so the JVM is given
 * C.UTF-8.
 */
#include "cli/java_paths.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char wide_locale[] = "C.UTF-8", ascii[] = "ANSI_X3.4-1968";

/* As in the JVM, a locale that is not installed leaves the one of C. */
static bool is_text_in(const char *locale, const char *path)
{
    if (!setlocale(LC_ALL, locale))
        (void)setlocale(LC_ALL, "C");
    return mbstowcs(NULL, path, 0) != (size_t)-1;
}

static bool is_ascii(const char *path)
{
    while (*path && (unsigned char)*path < 0x80)
        path++;
    return !*path;
}

bool java_paths_allow(const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real) || (is_ascii(path) && is_ascii(real)))
        return true;
    bool is_text = is_text_in("", path) && is_text_in("", real);
    if (strcmp(nl_langinfo(CODESET), ascii) != 0)
        return is_text;
    return is_text_in(wide_locale, path) && is_text_in(wide_locale, real) &&
           setenv("LC_ALL", wide_locale, true) == 0;
}

/* An entry that ends in a star stands for the jars of its folder, and an empty one for the current folder. */
void java_paths_allow_class_path(const char *class_path)
{
    for (const char *entry = class_path; entry; entry = strchr(entry, ':') ? strchr(entry, ':') + 1 : NULL) {
        char path[PATH_MAX];
        int length = (int)strcspn(entry, ":*");
        snprintf(path, sizeof path, "%.*s", length ? length : 1, length ? entry : ".");
        (void)java_paths_allow(path);
    }
}

bool java_paths_allow_agent(const char *path)
{
    wchar_t characters[PATH_MAX];
    size_t count = mbstowcs(characters, path, PATH_MAX);
    for (size_t i = 0; count < PATH_MAX && i < count; i++)
        if (characters[i] > UINT16_MAX)
            return false;
    return !strpbrk(path, "=:") && !strstr(path, "!/");
}
