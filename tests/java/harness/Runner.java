package harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import situ.Situ;

/**
 * Runs the Java tests. A test is a public method without parameters, in a public class of the package
 * "programs" or "model". Arguments such as Arithmetic or Arithmetic.shifts select some; -Dverbose=true lists
 * them.
 *
 * <p>A test of "programs" knows nothing of Situ. It runs once on an object of the host and once on an object
 * of a device, and both must give the same result or exception, and print the same. It should take its inputs
 * from fields, or the compiler may fold it to a constant.
 *
 * <p>The tests of "library" are of the same kind, and run with -Dfolders=library. They are apart because they
 * compile much of the JDK.
 *
 * <p>A test of "model" runs on the host, uses Situ and checks itself with {@link Check}.
 */
public final class Runner {
    private static final int CONTEXT = 60;

    /** HotSpot needs more than its default for the deep recursions. */
    private static final long STACK_BYTES = 4 << 20;

    private final List<String> selection;
    private int passed;
    private int failed;

    private Runner(List<String> selection) {
        this.selection = selection;
    }

    public static void main(String[] args) throws Exception {
        Runner runner = new Runner(List.of(args));
        List<Class<?>> classes = new ArrayList<>();
        for (String folder : System.getProperty("folders", "programs,model").split(",")) {
            classes.addAll(classesOf(folder));
        }
        Thread thread = new Thread(null, () -> classes.forEach(runner::runAll), "tests", STACK_BYTES);
        thread.setUncaughtExceptionHandler((dead, failure) -> {
            failure.printStackTrace();
            runner.failed++;
        });
        thread.start();
        thread.join();
        System.out.println(runner.passed + " passed, " + runner.failed + " failed");
        System.exit(runner.failed == 0 && runner.passed > 0 ? 0 : 1);
    }

    /** The folder that holds the compiled tests. */
    public static Path root() {
        try {
            return Path.of(Runner.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException failure) {
            throw new AssertionError(failure);
        }
    }

    private static List<Class<?>> classesOf(String folder) throws IOException, ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        try (Stream<Path> files = Files.list(root().resolve(folder))) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString().replace(".class", "");
                if (!name.contains("$")) {
                    classes.add(Class.forName(folder + "." + name, false, Runner.class.getClassLoader()));
                }
            }
        }
        return classes;
    }

    private void runAll(Class<?> type) {
        Method[] methods = type.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            String name = type.getSimpleName() + "." + method.getName();
            if (Modifier.isPublic(method.getModifiers() & type.getModifiers())
                    && method.getParameterCount() == 0
                    && (selection.isEmpty() || selection.contains(name)
                            || selection.contains(type.getSimpleName()))) {
                run(name, type, method);
            }
        }
    }

    private void run(String name, Class<?> type, Method test) {
        long start = System.nanoTime();
        try {
            if (type.getPackageName().equals("model")) {
                test.invoke(type.getConstructor().newInstance());
            } else {
                compare(type, test);
            }
            passed++;
        } catch (ReflectiveOperationException | RuntimeException | Error failure) {
            failed++;
            System.out.println("FAILED " + name);
            (failure instanceof InvocationTargetException ? failure.getCause() : failure)
                    .printStackTrace(System.out);
        }
        if (Boolean.getBoolean("verbose")) {
            System.out.printf("%6d ms  %s%n", (System.nanoTime() - start) / 1_000_000, name);
        }
    }

    private static void compare(Class<?> type, Method test) throws ReflectiveOperationException {
        String expected = outcome(type.getConstructor().newInstance(), test);
        Object remote = Situ.devices().get(0).create(type);
        long calls = Situ.stats().calls();
        String actual = outcome(remote, test);
        int at = Arrays.mismatch(expected.toCharArray(), actual.toCharArray());
        if (at >= 0) {
            throw new AssertionError("at character " + at + "\n  HotSpot: " + excerpt(expected, at)
                    + "\n  device:  " + excerpt(actual, at));
        }
        Check.that(Situ.stats().calls() > calls, "the test ran on a device");
    }

    private static String outcome(Object receiver, Method test) throws IllegalAccessException {
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        String result;
        try {
            result = Arrays.deepToString(new Object[] {Situ.fetch(test.invoke(receiver))});
        } catch (InvocationTargetException failure) {
            result = "threw " + failure.getCause();
        } finally {
            System.setOut(console);
        }
        return result + printed.toString(StandardCharsets.UTF_8);
    }

    private static String excerpt(String text, int at) {
        return text.substring(Math.max(0, at - CONTEXT), Math.min(text.length(), at + 10 * CONTEXT));
    }
}
