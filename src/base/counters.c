#include "base/counters.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

#define AS_JSON_NAME(name, json_name) #json_name,

situ_status counters_write_json(const situ_counters *counters, const char *path, situ_error *error)
{
    static const char *const names[] = {SITU_COUNTERS(AS_JSON_NAME)};
    json_t *object = json_object();
    situ_status status = SITU_OK;
    for (counter_kind kind = 0; kind < COUNTER_COUNT && status == SITU_OK; kind++)
        if (json_object_set_new(object, names[kind], json_integer((json_int_t)counter_get(counters, kind))) !=
            0)
            status = situ_fail_memory(error);
    if (status == SITU_OK && json_dump_file(object, path, JSON_INDENT(2)) != 0)
        status = situ_fail(error, SITU_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    json_decref(object);
    return status;
}
