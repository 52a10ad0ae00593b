/* Long transfers go to and from a node in pieces, which are under way together. */
#ifndef SITU_DEVICE_NODE_PIECES_H
#define SITU_DEVICE_NODE_PIECES_H

#include "device/node/set.h"

/* The piece of a read or a write of memory that begins after so many bytes. */
node_query nodes_piece_of(node_header whole, uint32_t node, void *buffer, size_t done);

/*
 * Gathers or scatters in the node, worker and target of the query, with as few messages as their limits
 * allow. A scatter that stays below `private_bytes` cannot fail, and is posted.
 */
situ_status nodes_move_ranges(node_set *nodes, node_query whose, uint64_t private_bytes,
                              const range_transfer *transfer, situ_error *error);

#endif
