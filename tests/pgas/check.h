/* A check for programs that run under mpiexec, where one rank's failure has to end them all. */
#ifndef SITU_TESTS_PGAS_CHECK_H
#define SITU_TESTS_PGAS_CHECK_H

#include <situ/pgas.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), _Exit(1)))

void check_litmus_tests(void);
void check_traces(void);
void check_synchronisation(void);
void check_inline_accesses(bool cached);
void check_misuse(void);

#endif
