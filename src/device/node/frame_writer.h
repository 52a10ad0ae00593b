/* Writes the frames of any threads to one stream, and signs of life between them. */
#ifndef SITU_DEVICE_NODE_FRAME_WRITER_H
#define SITU_DEVICE_NODE_FRAME_WRITER_H

#include "device/node/frame.h"

typedef struct frame_writer frame_writer;

/* The descriptor stays the caller's. The other end gives this one up after that much silence. */
situ_status frame_writer_open(int descriptor, uint32_t silence_seconds, frame_writer **out,
                              situ_error *error);

/*
 * Takes a copy, which waits up to a millisecond for others to go with. It blocks only while megabytes are
 * unwritten. False once the stream is broken, or memory has run out.
 */
bool frame_writer_put(frame_writer *self, const node_frame *frame);

/* Nothing more will follow for now, so what was put goes at once. */
void frame_writer_hurry(frame_writer *self);

/* Waits until all that was put is written, or cannot be. */
void frame_writer_drain(frame_writer *self);

/* Drains it first, so shut a stream down that nobody reads. It takes NULL. */
void frame_writer_close(frame_writer *self);

#endif
