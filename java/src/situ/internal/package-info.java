/**
 * What all of Situ's machinery shares. Nothing here or in the packages under it is API.
 *
 * <ul>
 *   <li>The library, libsitu.so: {@link Session} opens it, {@link Native} has its entry points for remote
 * objects, and {@link Shutdown} ends it. <li>The JVM: {@link Jvm} tells the application's classes from the
 * rest, {@link ClassBytes} keeps their class files, and a {@link Site} is a member that rewritten code names
 * by number. <li>What the library asks of Java, through JNI: {@link Linker}, {@link DeviceResults}, {@link
 * Numbering},
 *       {@link NativeText} and {@link Deadlocks}.
 * </ul>
 *
 * <p>This package uses none under it. Of those, {@code batch} and {@code array} use only this one, and {@code
 * proxy} and {@code loop} also use {@code batch}. Devices refuse every class whose name starts with
 * "situ.internal.", and the stack trace of a device's exception leaves out their frames between the device
 * and its caller.
 */
package situ.internal;
