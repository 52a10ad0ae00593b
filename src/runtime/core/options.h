/* The options of a session, from "key=value" texts. */
#ifndef SITU_RUNTIME_CORE_OPTIONS_H
#define SITU_RUNTIME_CORE_OPTIONS_H

#include "base/arena.h"
#include "formats/decoding/request.h"
#include "runtime/engine/loader.h"

typedef enum { OFFLOAD_AUTO, OFFLOAD_ALWAYS, OFFLOAD_NEVER, OFFLOAD_SIZES, OFFLOAD_ELEMENTS } offload_mode;

typedef struct {
    offload_mode mode;
    double filter_ratio;   /* 0 for the default */
    bool ratio_is_largest; /* the largest dimension of the nest's largest array */
    bool may_reorder;      /* floating-point sums and products */
    bool checks_rows;      /* for tests: kernels fail at an element outside the rows that they were given */
    const char *explained_path;
} offload_options;

typedef struct {
    device_options devices;
    decoding_limits decoding;
    loader_options code;
    offload_options offload;
    const char *stats_path;
    const char *report_path;
    const char *trace_path;
    bool has_strict_math; /* the JVM was started so that Math gives what StrictMath does */
    bool no_cache;
    bool summary;
    bool collect_always;
} session_options;

/* Sets the defaults that go with these settings. */
situ_status session_options_init(session_options *options, const char *const *settings, size_t count,
                                 situ_error *error);

/* Texts that the options keep are copied into `memory`. */
situ_status session_options_set(session_options *options, const char *text, arena *memory, situ_error *error);

#endif
