package situ.device;

/**
 * A call of any of these ends the remote call, in a way that device code cannot catch. The table in
 * src/bytecode/classfile/jdk.c has the reasons. Those with a result let a caller say `throw`.
 */
final class Refused {
    private Refused() {}

    static native Error rawAccess();

    static native Error waiting();

    static native Error variableHandle();

    static native Error parsePosition();
}
