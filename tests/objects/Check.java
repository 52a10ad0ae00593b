import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Objects;
import situ.Device;
import situ.Situ;

/** Assertions for the cases of this folder. */
final class Check {
    interface Action {
        void run() throws Exception;
    }

    private Check() {}

    static Device device(int number) {
        return Situ.devices().get(number);
    }

    static void that(boolean condition) {
        equal(true, condition);
    }

    static void equal(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError(
                    "expected, then found: " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    static void atMost(double limit, double actual) {
        if (actual > limit) {
            throw new AssertionError(actual + " is above " + limit);
        }
    }

    /** The action must throw exactly that class, with all those words in its message. */
    static <T extends Throwable> T fails(Class<T> type, Action action, String... words) {
        try {
            action.run();
        } catch (Throwable failure) {
            String message = String.valueOf(failure.getMessage());
            if (failure.getClass() != type || !Arrays.stream(words).allMatch(message::contains)) {
                throw new AssertionError(
                        "expected " + type.getName() + " with " + Arrays.toString(words), failure);
            }
            return type.cast(failure);
        }
        throw new AssertionError("expected " + type.getName());
    }

    static String printedBy(Runnable action) {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true));
        try {
            action.run();
        } finally {
            System.setOut(original);
        }
        return printed.toString();
    }
}
