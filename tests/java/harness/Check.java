package harness;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Objects;
import situ.Situ;
import situ.Stats;

/** The assertions of the tests. */
public final class Check {
    /** Code that may throw anything. */
    public interface Action {
        void run() throws Exception;
    }

    private Check() {}

    public static void that(boolean condition, String claim) {
        if (!condition) {
            throw new AssertionError("not true: " + claim);
        }
    }

    public static void equal(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected " + show(expected) + " but got " + show(actual));
        }
    }

    public static void atMost(double bound, double actual, String what) {
        that(actual <= bound, what + " is " + actual + ", which is at most " + bound);
    }

    public static void contains(String text, String... parts) {
        for (String part : parts) {
            that(text.contains(part), "\"" + text + "\" contains \"" + part + "\"");
        }
    }

    /** The action must throw this class of exception, with all these parts in its message. */
    public static <T extends Throwable> T fails(Class<T> type, Action action, String... parts) {
        try {
            action.run();
        } catch (Throwable failure) {
            if (!type.isInstance(failure)) {
                throw new AssertionError("expected " + type.getName(), failure);
            }
            contains(String.valueOf(failure.getMessage()), parts);
            return type.cast(failure);
        }
        throw new AssertionError("expected " + type.getName());
    }

    /** What the action adds to the counters. */
    public static Stats cost(Runnable action) {
        Stats before = Situ.stats();
        action.run();
        return Situ.stats().minus(before);
    }

    /** What the action prints on System.err. */
    public static String warnings(Runnable action) {
        PrintStream console = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed, true));
        try {
            action.run();
        } finally {
            System.setErr(console);
        }
        return printed.toString();
    }

    private static String show(Object value) {
        String text = Arrays.deepToString(new Object[] {value});
        return text.substring(1, Math.min(text.length() - 1, 400));
    }
}
