/* A host with a few fixed classes, whose "Java" methods are C functions. */
#ifndef SITU_TESTS_VM_HOST_H
#define SITU_TESTS_VM_HOST_H

#include "tests/unit.h"
#include "vm/natives.h"
#include "vm/object.h"
#include "vm/platform.h"

/* A Node has a key and two references. A Labelled is a Node with a third. */
enum {
    CLASS_BYTE_ARRAY = VM_CLASS_LONG_ARRAY + 1,
    CLASS_NODE,
    CLASS_LABELLED,
    CLASS_NODE_ARRAY,
    CLASS_COUNT
};
enum { KEY = 4, LEFT = 8, RIGHT = 12, NODE_BYTES = 24, LABEL = 28, LABELLED_BYTES = 32 };

enum { SMALL_MEMORY = 12 << 20, HOST_ROOTS = 256, ENTRY_QUESTION = 100, FIRST_NUMBER_QUESTION = 200 };

/* What the host throws for any raised exception. */
enum { RAISED = VM_SPARE_AREA };

typedef struct {
    vm_entry
        *entries[4]; /* the answers from ENTRY_QUESTION on; from FIRST_NUMBER_QUESTION on it is the key + 1 */
    vm_ref roots[HOST_ROOTS];
    vm_reply raised;
    uint32_t questions, collections, last_tries;
    bool (*intercept)(void); /* true if it has written the order */
} test_host;

extern test_host host;

void host_start(uint32_t memory_bytes, uint32_t first_budget_bytes, uint32_t options);
void host_write_order(uint32_t command, uint32_t first, uint32_t second);
vm_reply_kind host_order(uint32_t command, uint32_t first, uint32_t second);

/* Runs the function as a call. */
vm_reply_kind host_call(void (*method)(void));
uint32_t host_live_bytes(void);

uint32_t *word_at(vm_ref object, uint32_t offset);

/* As compiled code allocates. */
vm_ref new_object(uint32_t class, uint32_t size_bytes);
vm_ref new_node(uint32_t key, vm_ref left);

#endif
