package situ.internal;

/** What may become of the exception of a call. src/bytecode/analysis/handlers.h has the same order. */
public enum Handling {
    NOTHING,
    /** A catch, a finally or the end of a lock. An error of Situ's own gets through. */
    SOME,
    /** A catch of any error, or a static initialiser, which fails for good. */
    ERRORS;

    /** In a method that is at that line, and has called a method of that name. */
    public static Handling in(Class<?> owner, String name, String descriptor, int line, String callee) {
        return name.equals("<clinit>") ? ERRORS
                                       : values()[Program.handling(owner, name, descriptor, line, callee)];
    }
}
