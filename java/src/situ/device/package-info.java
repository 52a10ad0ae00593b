/**
 * Code that runs on devices in place of some of the JDK's. The table in src/bytecode/classfile/jdk.c
 * pairs a JDK class with one of the nested classes named Of..., in which:
 *
 * <ul>
 *   <li>a static method replaces the JDK's method of the same name and parameters, the receiver coming first;
 *   <li>a static native method reads the JDK's field of that name (case, _ and $ aside), or writes it
 *       if it returns nothing. If there is no such field, it calls the JDK's method of that name and
 *       those parameters. One named construct makes an instance.
 * </ul>
 *
 * Object stands for a receiver, a result or a field whose type cannot be named here.
 */
package situ.device;
