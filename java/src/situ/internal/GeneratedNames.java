package situ.internal;

/** How Situ's own code is told from the program's, in a class and on a stack. */
public final class GeneratedNames {
    /** Starts the name of each field and method that the agent adds to a class. */
    public static final String MEMBER_PREFIX = "situ$";

    /** In the name of each generated proxy class. */
    public static final String PROXY_INFIX = "$$SituProxy";

    /** The line number of a method's guard, by which its frame is left out of stack traces. */
    public static final int GUARD_LINE = 0xffff;

    /** Starts the name of each class in this package and those under it. */
    public static final String INTERNAL_PACKAGES = "situ.internal.";

    private GeneratedNames() {}
}
