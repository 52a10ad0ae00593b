/* Says what to change in a program, where its counters call for it. */
#ifndef SITU_REPORT_ADVICE_H
#define SITU_REPORT_ADVICE_H

#include "report/recording.h"
#include "report/values.h"

/* An array of {finding, remedy, section of the page}. NULL if memory runs out. */
json_t *advice_describe(const recording *run);

#endif
