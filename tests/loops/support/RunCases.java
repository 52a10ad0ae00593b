import java.lang.reflect.InvocationTargetException;
import situ.Situ;
import situ.Stats;

/**
 * Usage: RunCases FIRST COUNT. Runs the generated cases and prints their digests; each line begins with its
 * case's name. Under Situ it then says on standard error how many reached a device.
 */
public final class RunCases {
    private static final boolean IS_UNDER_SITU = System.getProperty("situ.offload") != null;

    private static int reached;
    private static int neverRead;

    private RunCases() {}

    public static void main(String[] arguments) throws Exception {
        int first = Integer.parseInt(arguments[0]), count = Integer.parseInt(arguments[1]);
        for (int number = first; number < first + count; number++) {
            run(Class.forName("Case" + number));
        }
        if (IS_UNDER_SITU) {
            System.err.println(reached + " of " + count + " loops reached a device, " + neverRead
                    + " of them with no read by the host");
        }
    }

    private static void run(Class<?> type) throws Exception {
        Digest digest = new Digest();
        Support.calls = 0;
        Stats before = IS_UNDER_SITU ? Situ.stats() : null;
        Object instance = type.getDeclaredConstructor().newInstance();
        try {
            digest.add("returned", type.getDeclaredMethod("run", Digest.class).invoke(instance, digest));
        } catch (InvocationTargetException failure) {
            digest.add("thrown", failure.getCause());
        }
        if (IS_UNDER_SITU && Situ.stats().minus(before).offloadedNests() > 0) {
            reached++;
            neverRead += Situ.stats().minus(before).cacheMisses() == 0 ? 1 : 0;
        }
        digest.add("this", instance);
        digest.addStatics(type);
        digest.addStatics(Support.class);
        digest.print(type.getName() + " ");
    }
}
