#include "base/option_table.h"

#include <string.h>

#define AS_KEY_TEXT(name, text) text,
static const char *const key_texts[] = {RUN_OPTION_KEYS(AS_KEY_TEXT)};

enum { KEY_COUNT = sizeof key_texts / sizeof *key_texts };

static const char *const defaults[KEY_COUNT] = {[OPTION_KEY_DEVICE] = "sim", [OPTION_KEY_OFFLOAD] = "auto"};

/* docs/command-line.md has this table. An option that is not here applies everywhere. */
static const struct {
    option_key key, depends_on;
    const char *values[2];
} scopes[] = {
    {OPTION_KEY_VIA, OPTION_KEY_DEVICE, {"node"}},
    {OPTION_KEY_HOSTS, OPTION_KEY_DEVICE, {"node"}},
    {OPTION_KEY_MEMORY, OPTION_KEY_DEVICE, {"cpu", "node"}},
    {OPTION_KEY_CHIP, OPTION_KEY_DEVICE, {"sim", "upmem"}},
    {OPTION_KEY_CODE_BYTES, OPTION_KEY_DEVICE, {"sim", "upmem"}},
    {OPTION_KEY_DUMP, OPTION_KEY_DEVICE, {"sim", "upmem"}},
    {OPTION_KEY_OVERLAYS, OPTION_KEY_DEVICE, {"sim", "upmem"}},
    {OPTION_KEY_TIMING, OPTION_KEY_DEVICE, {"sim", "upmem"}},
    {OPTION_KEY_CYCLE_LIMIT, OPTION_KEY_DEVICE, {"sim"}},
    {OPTION_KEY_FILTER_RATIO, OPTION_KEY_OFFLOAD, {"sizes", "elements"}},
};

bool option_key_find(const char *text, option_key *out)
{
    for (size_t i = 0; i < KEY_COUNT; i++) {
        if (strcmp(text, key_texts[i]) == 0) {
            *out = (option_key)i;
            return true;
        }
    }
    return false;
}

static const char *value_of(const char *key, const char *const *settings, size_t count)
{
    size_t length = strlen(key);
    while (count-- > 0)
        if (strncmp(settings[count], key, length) == 0 && settings[count][length] == '=')
            return settings[count] + length + 1;
    return NULL;
}

const char *option_default(option_key key, const char *const *settings, size_t count)
{
    return key == OPTION_KEY_DEVICE && value_of(key_texts[OPTION_KEY_VIA], settings, count) ? "node"
                                                                                            : defaults[key];
}

situ_status option_scope_check(const char *const *settings, size_t count, const char *prefix,
                               situ_error *error)
{
    for (size_t i = 0; i < sizeof scopes / sizeof *scopes; i++) {
        const char *key = key_texts[scopes[i].key], *other = key_texts[scopes[i].depends_on];
        const char *first = scopes[i].values[0], *second = scopes[i].values[1];
        const char *given = value_of(other, settings, count);
        const char *chosen = given ? given : option_default(scopes[i].depends_on, settings, count);
        bool applies = strcmp(chosen, first) == 0 || (second && strcmp(chosen, second) == 0);
        if (!applies && value_of(key, settings, count))
            return situ_fail(error, SITU_INVALID, "%s%s does not apply to %s%s %s%s; it is for %s%s%s",
                             prefix, key, prefix, other, chosen, given ? "" : " (the default)", first,
                             second ? " and " : "", second ? second : "");
    }
    return SITU_OK;
}
