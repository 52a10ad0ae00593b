#include "base/option_scope.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *key;
    const char *by_default;
} choice;

static const choice device = {"device", "sim"}, offload = {"offload", "auto"};

/* docs/command-line.md has this table. An option that is not here applies everywhere. */
static const struct {
    const char *key;
    const choice *depends_on;
    const char *values[2];
} scopes[] = {
    {"hosts", &device, {"node"}},
    {"memory", &device, {"cpu", "node"}},
    {"chip", &device, {"sim", "upmem"}},
    {"code-bytes", &device, {"sim", "upmem"}},
    {"dump", &device, {"sim", "upmem"}},
    {"overlays", &device, {"sim", "upmem"}},
    {"timing", &device, {"sim", "upmem"}},
    {"cycle-limit", &device, {"sim"}},
    {"filter-ratio", &offload, {"sizes", "elements"}},
};

static const char *value_of(const char *key, const char *const *settings, size_t count)
{
    size_t length = strlen(key);
    while (count-- > 0)
        if (strncmp(settings[count], key, length) == 0 && settings[count][length] == '=')
            return settings[count] + length + 1;
    return NULL;
}

situ_status option_scope_check(const char *const *settings, size_t count, const char *prefix,
                               situ_error *error)
{
    for (size_t i = 0; i < sizeof scopes / sizeof *scopes; i++) {
        const choice *other = scopes[i].depends_on;
        const char *first = scopes[i].values[0], *second = scopes[i].values[1];
        const char *given = value_of(other->key, settings, count);
        const char *chosen = given ? given : other->by_default;
        bool applies = strcmp(chosen, first) == 0 || (second && strcmp(chosen, second) == 0);
        if (!applies && value_of(scopes[i].key, settings, count))
            return situ_fail(error, SITU_INVALID, "%s%s does not apply to %s%s %s%s; it is for %s%s%s",
                             prefix, scopes[i].key, prefix, other->key, chosen, given ? "" : " (the default)",
                             first, second ? " and " : "", second ? second : "");
    }
    return SITU_OK;
}
