/* What a loop's bytecode tells, before it runs, about sending it to the devices as a general loop. */
#ifndef SITU_BYTECODE_ANALYSIS_LOOP_SURVEY_H
#define SITU_BYTECODE_ANALYSIS_LOOP_SURVEY_H

#include "bytecode/analysis/loops.h"

typedef enum {
    LOOP_USES_NO_ARRAY,
    LOOP_MAY_ITERATE,    /* over a collection, which may be the application's own */
    LOOP_MAY_USE_ARRAYS, /* it calls code that depends on its objects, such as a lambda */
    LOOP_USES_ARRAYS,
} loop_array_use;

typedef enum { OBSTACLE_INPUT_OUTPUT, OBSTACLE_THREADS, OBSTACLE_HOST } loop_obstacle_kind;

/* An instruction of the loop itself that only the host can run. */
typedef struct {
    loop_obstacle_kind kind;
    uint32_t offset;
    const char *class_name, *member_name; /* NULL for a monitor */
} loop_obstacle;

enum { SURVEY_MOST_OBSTACLES = 4 };

typedef struct {
    loop_array_use arrays;
    bool opens_arrays;
    uint32_t own_accesses;    /* its `get`s and `set`s of resident arrays, outside inner loops and callees */
    uint32_t scattered_reads; /* those of the `get`s whose last subscript is not the counter */
    bool has_more_accesses;   /* in inner loops and callees, or of many elements at once */
    bool has_accesses_in_callees; /* `get`s and `set`s */
    loop_obstacle obstacles[SURVEY_MOST_OBSTACLES];
    size_t obstacle_count;
} loop_survey;

/* `loops` are all of the method's, and `counter` is a local. It loads the application's classes that the loop
 * calls. */
situ_status loop_survey_make(const java_method *method, const bytecode_loop *loops, size_t loop_count,
                             size_t number, uint32_t counter, loop_survey *out, situ_error *error);

#endif
