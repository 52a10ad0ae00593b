/* The old values of the resident elements that a worker has written since its last checkpoint. */
#ifndef SITU_VM_CPU_LOOP_LOG_H
#define SITU_VM_CPU_LOOP_LOG_H

#include <stdint.h>

void vm_log_clear(void);
uint64_t vm_log_count(void);

/* Puts the old values back, and clears the log. */
/* Before a stretch that starts with that value of the counter. */
void vm_log_windows(int64_t counter, uint64_t iterations);

void vm_log_undo(void);

/* The count at VM_LOOP_TOUCHED. */
uint64_t *vm_touched_bytes(void);

#endif
