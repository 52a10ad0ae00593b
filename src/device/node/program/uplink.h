/* The relay's connection to the host. A process has one. */
#ifndef SITU_DEVICE_NODE_PROGRAM_UPLINK_H
#define SITU_DEVICE_NODE_PROGRAM_UPLINK_H

#include "device/node/frame.h"

/* Takes over standard input and output, and reads the task. Its texts last. */
situ_status uplink_open(frame_kind *kind, frame_task *task, situ_error *error);

/*
 * One thread receives, and any may send. Once the host has gone or fallen silent, these end the process, and
 * the nodes follow it as they follow any host.
 */
node_frame uplink_receive(void);
void uplink_send(const node_frame *frame);
void uplink_send_soon(const node_frame *frame); /* it waits a moment for others to go with */
void uplink_send_text(frame_kind kind, uint32_t node, const char *text);

/* Waits until all that was sent is written. */
void uplink_drain(void);

/* Tells the host, and ends the process. */
_Noreturn void uplink_fail(const char *cause);

#endif
