import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import situ.Situ;

/**
 * Runs each method that takes a {@link Data} in the named classes, and prints what it made and returned. The
 * same classes run on plain HotSpot, with stand-ins for the resident arrays, and must print the same.
 */
public final class Cases {
    private static final String OFFLOAD = System.getProperty("situ.offload");
    private static final String ONLY = System.getProperty("only", ".*");

    private Cases() {}

    public static void main(String[] names) throws ReflectiveOperationException {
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
    }

    private static String run(Method method) throws IllegalAccessException {
        boolean isCounted =
                "always".equals(OFFLOAD) && !method.getDeclaringClass().getName().equals("Generated");
        long before = isCounted ? Situ.stats().offloadedNests() : 0;
        Data data = new Data();
        Object result;
        try {
            result = method.invoke(null, data);
        } catch (InvocationTargetException failure) {
            result = describe(failure.getCause());
        }
        if (isCounted && Situ.stats().offloadedNests() > before == method.getName().startsWith("stays")) {
            return "ran on the wrong side";
        }
        return Data.describe(result) + data.finish();
    }

    /** Situ's arrays have messages of their own. */
    static String describe(Throwable failure) {
        if (failure instanceof IndexOutOfBoundsException) {
            return "out of bounds";
        }
        return failure instanceof NullPointerException ? "null" : failure.toString();
    }
}
