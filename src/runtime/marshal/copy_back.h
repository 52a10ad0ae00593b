/* After a call: copies what the device wrote in the arrays of a placed heap image back to the host's. */
#ifndef SITU_RUNTIME_MARSHAL_COPY_BACK_H
#define SITU_RUNTIME_MARSHAL_COPY_BACK_H

#include "runtime/marshal/unpack.h"

/* From here on the unpacker gives the host's own array for a copy. */
situ_status copy_back_arrays(unpacker *unpacking, const heap_image *image);

#endif
