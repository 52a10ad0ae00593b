/* After a call: copies what the device wrote in the arrays of a placed parcel back to the host's. */
#ifndef SITU_OBJECTS_LOANS_H
#define SITU_OBJECTS_LOANS_H

#include "objects/unpack.h"

/* From here on the unpacker gives the host's own array for a copy. */
situ_status loans_return(unpacker *unpacking, const parcel *cargo);

#endif
