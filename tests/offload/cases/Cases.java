import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import situ.Situ;
import situ.SituException;

/**
 * Runs each method that takes a {@link Data} in the named classes, and prints what it made and returned. The
 * same classes run on plain HotSpot, with stand-ins for the resident arrays, and must print the same.
 */
public final class Cases {
    private static final String OFFLOAD = System.getProperty("situ.offload");
    private static final String ONLY = System.getProperty("only", ".*");

    /**
     * In percent, of the generated nests under `--offload always`. Some have no iterations, or cannot move.
     */
    private static final int LEAST_REACH = 75;

    private static int generated;
    private static int reached;

    private Cases() {}

    public static void main(String[] names) throws ReflectiveOperationException, IOException {
        for (String name : names) {
            Method[] methods = Class.forName(name).getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (Arrays.equals(method.getParameterTypes(), new Class<?>[] {Data.class})
                        && !method.isSynthetic() && method.getName().matches(ONLY)) {
                    System.out.println(name + "." + method.getName() + ": " + run(method));
                }
            }
        }
        if (OFFLOAD != null && generated > 0) {
            System.err.println(reached + " of " + generated + " generated nests reached a device");
        }
        if ("always".equals(OFFLOAD) && reached * 100 < generated * LEAST_REACH) {
            System.out.println("too few generated nests reached a device");
        }
    }

    private static String run(Method method) throws IllegalAccessException, IOException {
        long before = offloadedNests();
        Data data = new Data();
        Object result;
        try {
            result = method.invoke(null, data);
        } catch (InvocationTargetException failure) {
            result = describe(failure.getCause());
        }
        boolean hasReached = offloadedNests() > before;
        if (method.getDeclaringClass().getName().equals("Generated")) {
            generated++;
            reached += hasReached ? 1 : 0;
        } else if ("always".equals(OFFLOAD) && hasReached != shouldReach(method.getName())) {
            result = Data.describe(result) + " on the wrong side";
        }
        return Data.describe(result) + data.finish();
    }

    /** DPUs run only nests. */
    private static boolean shouldReach(String name) {
        boolean hasWorkers = !System.getProperty("situ.device", "sim").equals("sim");
        return name.startsWith("noNest") ? hasWorkers : !name.startsWith("stays");
    }

    private static long offloadedNests() {
        return OFFLOAD == null ? 0 : Situ.stats().offloadedNests();
    }

    /** Situ's arrays have messages of their own. */
    static String describe(Throwable failure) {
        if (failure instanceof IndexOutOfBoundsException) {
            return "out of bounds";
        }
        if (failure instanceof SituException && failure.getMessage().contains("does not fit")) {
            return "does not fit";
        }
        return failure instanceof NullPointerException ? "null" : failure.toString();
    }
}
