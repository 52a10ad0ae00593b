package situ.internal;

import java.util.Arrays;

/**
 * Notices when the application gains a lambda's class, which the JVM shows to no agent. The agent numbers
 * each invokedynamic that makes a lambda, and puts a call of {@link #made} after it.
 */
public final class Lambdas {
    private static int count;

    /** By number. A stale entry costs only a second analysis. */
    private static boolean[] seen = new boolean[0];

    private Lambdas() {}

    public static synchronized int register() {
        return count++;
    }

    /** Rewritten code calls this each time that it has made a lambda. */
    public static void made(int number) {
        boolean[] flags = seen;
        if (number >= flags.length || !flags[number]) {
            remember(number);
        }
    }

    private static synchronized void remember(int number) {
        Jvm.advanceGeneration();
        if (number >= seen.length) {
            seen = Arrays.copyOf(seen, 2 * number + 1);
        }
        seen[number] = true;
    }
}
