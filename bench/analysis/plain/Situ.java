package situ;

/**
 * The oracle's stand-in, for programs that print counters. Each counter is a mark that matches any number.
 */
public final class Situ {
    private static final long ANY_NUMBER = 987_654_321_987L;

    private Situ() {}

    public static Stats stats() {
        return new Stats(ANY_NUMBER);
    }
}
