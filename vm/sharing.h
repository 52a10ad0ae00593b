/* Runs one function on several tasklets. Only where VM_TASKLETS > 1. */
#ifndef SITU_VM_SHARING_H
#define SITU_VM_SHARING_H

#include "vm/memory.h"

/* Set once a tasklet has called vm_run_alone. */
extern volatile bool vm_sharing_stopped;

/* Each gets its number, from 0. `kept_bytes` is as for vm_share. */
void vm_run_shared(void (*work)(uint32_t tasklet), uint32_t count, uint32_t kept_bytes);

#endif
