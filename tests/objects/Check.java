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

    /** Puts a graph on a device, or leaves it on the host. */
    record Place(boolean isRemote) {
        <T> T put(int device, T graph) {
            return isRemote ? device(device).copyOf(graph) : graph;
        }
    }

    interface Scenario {
        Object run(Place place) throws Exception;
    }

    private static final int FEW_LAUNCHES = 20;

    private Check() {}

    /** The result or exception must be the same with objects on devices as with all of them on the host. */
    static void asOnHost(Scenario scenario) {
        equal(outcome(scenario, false), outcome(scenario, true));
    }

    /** Launches are counted in a second run, when the devices have all code. */
    static void batchedAsOnHost(Scenario scenario) {
        asOnHost(scenario);
        long before = Situ.stats().launches();
        asOnHost(scenario);
        atMost(FEW_LAUNCHES, Situ.stats().launches() - before);
    }

    private static String outcome(Scenario scenario, boolean isRemote) {
        try {
            return Arrays.deepToString(new Object[] {scenario.run(new Place(isRemote))});
        } catch (Exception failure) {
            return "threw " + failure;
        }
    }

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
