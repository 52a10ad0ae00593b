/**
 * What all of Situ's machinery shares. Nothing here or in the packages under it is API.
 *
 * <p>{@link Session} opens the library, libsitu.so, {@link Native} has its entry points for remote objects,
 * and {@link Shutdown} ends it. {@link Program} asks it for the {@link Effects} and the {@link TailCalls} of
 * a method.
 *
 * <p>{@link Jvm} tells the application's classes from the rest, {@link ClassBytes} keeps their class files,
 * and a {@link Site} is a member that rewritten code names by number.
 *
 * <p>The library calls {@link Linker}, {@link DeviceResults}, {@link Numbering}, {@link NativeText} and
 * {@link Deadlocks} through JNI.
 *
 * <p>This package uses none under it. Of those, {@code batch} and {@code array} use only this one, and {@code
 * proxy} and {@code loop} also use {@code batch}. Devices refuse every class whose name starts with
 * "situ.internal.", and the stack trace of a device's exception leaves out their frames between the device
 * and its caller.
 */
package situ.internal;
