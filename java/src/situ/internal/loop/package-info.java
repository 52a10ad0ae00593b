/**
 * The way from a loop of the program to the library, which may run its iterations on devices.
 *
 * <p>The code that the agent puts before a loop asks its {@link LoopSite} whether an offer is wanted, and
 * then hands over the loop's variables in a {@link LoopFrame}. The library asks {@link HostArrays} about the
 * arrays among them.
 */
package situ.internal.loop;
