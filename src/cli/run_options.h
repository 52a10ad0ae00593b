/* The options of `situ run`. Each becomes a system property "situ.*", which the library interprets. */
#ifndef SITU_CLI_RUN_OPTIONS_H
#define SITU_CLI_RUN_OPTIONS_H

#include <stdbool.h>

typedef enum {
    RUN_VALUE_NONE,
    RUN_VALUE_CHOICE,
    RUN_VALUE_NUMBER,
    RUN_VALUE_NUMBER_OR_ZERO,
    RUN_VALUE_PATH,
    RUN_VALUE_SERVER,
    RUN_VALUE_OUTPUT
} run_value_kind;

typedef struct {
    const char *name;
    const char *property; /* an option without a value sets it to false */
    run_value_kind kind;
    const char *value; /* its name in the help; for a choice, the choices with bars between */
    const char *help;
} run_option;

/* These two report what is wrong on standard error, and then give NULL or false. */
const run_option *run_option_find(const char *name);
bool run_option_accepts(const run_option *option, const char *value);

void run_options_print_help(void);

#endif
