package harness;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import situ.Device;
import situ.Situ;
import situ.Stats;

/** The assertions of the Java tests, in this folder and in those that call situ_test_classes. */
public final class Check {
    /** Code that may throw anything. */
    public interface Action {
        void run() throws Exception;
    }

    /** Puts a graph on a device, or leaves it on the host. */
    public record Place(boolean isRemote) {
        public <T> T put(int device, T graph) {
            return isRemote ? device(device).copyOf(graph) : graph;
        }
    }

    public interface Scenario {
        Object run(Place place) throws Exception;
    }

    private static final int FEW_LAUNCHES = 20;

    private Check() {}

    /** The result or exception must be the same with objects on devices as with all of them on the host. */
    public static void asOnHost(Scenario scenario) {
        equal(outcome(scenario, false), outcome(scenario, true));
    }

    /** Launches are counted in a second run, when the devices have all code. */
    public static void batchedAsOnHost(Scenario scenario) {
        asOnHost(scenario);
        atMost(FEW_LAUNCHES, cost(() -> asOnHost(scenario)).launches(), "launches");
    }

    private static String outcome(Scenario scenario, boolean isRemote) {
        try {
            return Arrays.deepToString(new Object[] {scenario.run(new Place(isRemote))});
        } catch (Exception failure) {
            return "threw " + failure;
        }
    }

    public static Device device(int number) {
        return Situ.devices().get(number);
    }

    public static void that(boolean condition) {
        equal(true, condition);
    }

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

    public static void atMost(double bound, double actual) {
        atMost(bound, actual, "the value");
    }

    public static void atMost(double bound, double actual, String what) {
        that(actual <= bound, what + " is " + actual + ", which is at most " + bound);
    }

    public static void contains(String text, String... parts) {
        for (String part : parts) {
            that(text.contains(part), "\"" + text + "\" contains \"" + part + "\"");
        }
    }

    /** The action must throw exactly this class of exception, with all these parts in its message. */
    public static <T extends Throwable> T fails(Class<T> type, Action action, String... parts) {
        try {
            action.run();
        } catch (Throwable failure) {
            if (failure.getClass() != type) {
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
        return capture(System.err, System::setErr, action);
    }

    /** What the action prints on System.out. */
    public static String printedBy(Runnable action) {
        return capture(System.out, System::setOut, action);
    }

    private static String capture(PrintStream console, Consumer<PrintStream> redirect, Runnable action) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        redirect.accept(new PrintStream(printed, true));
        try {
            action.run();
        } finally {
            redirect.accept(console);
        }
        return printed.toString();
    }

    private static String show(Object value) {
        String text = Arrays.deepToString(new Object[] {value});
        return text.substring(1, Math.min(text.length() - 1, 400));
    }
}
