/**
 * When a remote call runs: at once, or later from a queue, with many others in one launch.
 *
 * <p>Every remote call passes through the thread's {@link Batch}, which also serves Situ.batch. {@link
 * Mapping} and
 * {@link Replay} are the two ways of Situ.map, whose arguments are a {@link MapLoop}. {@link Hazards}
 * and {@link Handlers} tell when a call must not wait. The queue itself is the library's.
 */
package situ.internal.batch;
