/* What the open arrays of the process have cost to decode, for `situ explain`. Any thread may call these. */
#ifndef SITU_RUNTIME_ARRAYS_DECODING_TALLY_H
#define SITU_RUNTIME_ARRAYS_DECODING_TALLY_H

#include "runtime/arrays/files/file_set.h"

/* The files stay open until they are removed. The second takes any files, and keeps their counts. */
situ_status decoding_tally_add(const file_set *files, situ_error *error);
void decoding_tally_remove(const file_set *files);

/* Since the last time. It asks the nodes, so it takes a round trip for each array. */
decoding_counts decoding_tally_take(void);

#endif
