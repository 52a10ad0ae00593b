/* Sums calls and the profile by method and line. */
#ifndef SITU_REPORT_METHODS_H
#define SITU_REPORT_METHODS_H

#include "report/recording.h"
#include "report/values.h"

/* An array with an object for each method's name. NULL if memory runs out. */
json_t *methods_describe(const recording *run);

code_place methods_name(const recording *run, const called_method *method);

#endif
