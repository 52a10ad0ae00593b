#include "formats/decoding/file_pattern.h"

#include <errno.h>
#include <glob.h>
#include <string.h>

enum { MOST_PATTERN_CHOICES = 4096 };

static const char digits[] = "0123456789";

/* strverscmp would take "009" for a fraction, and so put it before "08". */
static int compare_by_value(const char *one, const char *other)
{
    while (*one && *other) {
        if (!strchr(digits, *one) || !strchr(digits, *other)) {
            if (*one != *other)
                break;
            one++;
            other++;
            continue;
        }
        one += strspn(one, "0");
        other += strspn(other, "0");
        size_t length = strspn(one, digits), other_length = strspn(other, digits);
        int order = length == other_length ? strncmp(one, other, length) : length < other_length ? -1 : 1;
        if (order)
            return order;
        one += length;
        other += length;
    }
    return (unsigned char)*one - (unsigned char)*other;
}

static int compare_names(const void *left, const void *right)
{
    const char *one = *(const char *const *)left, *other = *(const char *const *)right;
    int order = compare_by_value(one, other);
    return order ? order : strcmp(one, other);
}

/* An upper bound on the patterns that its braces stand for. */
static double count_choices(const char *pattern)
{
    double total = 1, latest = 1;
    for (; *pattern; pattern++) {
        if (*pattern == '{') {
            total *= latest;
            latest = 1;
        }
        latest += *pattern == ',' || *pattern == '{';
    }
    return total * latest;
}

/* A folder that cannot be read may hold files of the array, so it must not be passed over. */
static _Thread_local situ_error *listing_error;

static int note_unreadable(const char *folder, int cause)
{
    if (cause == ENOENT || cause == ENOTDIR)
        return 0;
    situ_error_set(listing_error, SITU_UNAVAILABLE, "cannot list %s: %s", folder, strerror(cause));
    return 1;
}

/* Two choices in braces may find one file. */
static situ_status take_names(glob_t *found, arena *memory, name_list *out, situ_error *error)
{
    if (found->gl_pathc > MOST_JOINED_FILES)
        return situ_fail(error, SITU_LIMIT, "the pattern matches %zu files, and the limit is %d",
                         found->gl_pathc, MOST_JOINED_FILES);
    qsort((void *)found->gl_pathv, found->gl_pathc, sizeof *found->gl_pathv, compare_names);
    for (char **name = found->gl_pathv; *name; name++) {
        if (name > found->gl_pathv && strcmp(name[-1], *name) == 0)
            continue;
        const char *copy = arena_copy(memory, *name, strlen(*name));
        if (!copy || !vector_push(out, copy))
            return situ_fail_memory(error);
    }
    return SITU_OK;
}

static situ_status fail_unmatched(const char *pattern, situ_error *error)
{
    const char *hint = *pattern == '~' ? "; only a shell expands ~, so give the whole path" : "";
    if (strpbrk(pattern, "[{"))
        hint = "; a bracket or brace that is part of a name needs a \\ before it";
    return situ_fail(error, SITU_NOT_FOUND, "the pattern matches no file%s", hint);
}

situ_status file_pattern_expand(const char *pattern, arena *memory, name_list *out, situ_error *error)
{
    if (count_choices(pattern) > MOST_PATTERN_CHOICES)
        return situ_fail(error, SITU_LIMIT, "the pattern's braces give more choices than the limit of %d",
                         MOST_PATTERN_CHOICES);
    if (strstr(pattern, "**")) /* glob would take it for one folder, and leave out the files in all others */
        return situ_fail(error, SITU_UNSUPPORTED,
                         "** is not supported; write */ for each level of folders, or {*,*/*}/");
    glob_t found = {0};
    listing_error = error;
    int result = glob(pattern, GLOB_NOSORT | GLOB_BRACE, note_unreadable, &found);
    situ_status status = result == 0              ? take_names(&found, memory, out, error)
                         : result == GLOB_ABORTED ? error->status
                         : result == GLOB_NOMATCH ? fail_unmatched(pattern, error)
                                                  : situ_fail_memory(error);
    globfree(&found);
    return status;
}
