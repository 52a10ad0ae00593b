/*
 * The runtime of the tests. An order is a code address and four arguments; the reply is the 64-bit result.
 */
#ifndef SITU_TESTS_LINK_DRIVER_H
#define SITU_TESTS_LINK_DRIVER_H

#include <stdint.h>

/* What each tasklet does in vm_share. */
extern void (*driver_work)(void);

/* How often the platform has called vm_run_alone and vm_raise_stack_overflow. */
extern uint32_t driver_retreats;
extern uint32_t driver_overflows;

#endif
