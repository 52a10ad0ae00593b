/* How a report learns the names of the methods and the code that ran. */
#ifndef SITU_REPORT_NAMES_H
#define SITU_REPORT_NAMES_H

#include <stdbool.h>
#include <stdint.h>

enum { RECORDER_NAME_BYTES = 512 };

typedef struct {
    char method[RECORDER_NAME_BYTES]; /* "Class.method", or the name of a function that is not Java */
    char file[RECORDER_NAME_BYTES];   /* may be empty */
    int32_t line;                     /* 0 if not known */
    bool is_java;
} code_place;

/* What only the recorder's user knows. Each function is given `context`, and a place that is zeroed. */
typedef struct {
    /* As a sim_profiler's. NULL if no profile is wanted. */
    uint32_t (*locate)(void *context, const uint8_t *wram, uint32_t pc);
    /* These two are called only while the files are written. */
    void (*name_code)(void *context, uint32_t device, uint32_t address, code_place *place);
    void (*name_method)(void *context, const void *method, code_place *place);
    void *context;
} recorder_names;

#endif
