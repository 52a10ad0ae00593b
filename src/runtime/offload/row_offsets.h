/*
 * Reads arrays of offsets, such as the starts of a sparse matrix's rows. Without their values, every device
 * would need all rows of the arrays that they point into.
 */
#ifndef SITU_RUNTIME_OFFLOAD_ROW_OFFSETS_H
#define SITU_RUNTIME_OFFLOAD_ROW_OFFSETS_H

#include "runtime/offload/frame.h"

/* Sets `ascending` in the bindings of such arrays, if some array is spread over devices. */
situ_status row_offsets_bind(nest_frame *frame);

#endif
