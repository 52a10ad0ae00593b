package situ.internal;

import java.lang.instrument.Instrumentation;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import situ.SituException;

/** What Situ knows of the JVM that it lives in. */
public final class Jvm {
    private static final Set<String> JDK_PACKAGES = jdkPackages();
    private static final AtomicInteger GENERATION = new AtomicInteger();
    private static volatile Instrumentation instrumentation;

    private static volatile boolean hasAccessOrderedMaps;

    private Jvm() {}

    public static void attach(Instrumentation services) {
        instrumentation = services;
    }

    public static Instrumentation instrumentation() {
        if (instrumentation == null) {
            throw new SituException(
                    "Situ's agent is not loaded: start the program with `situ run` or -javaagent:situ.jar");
        }
        return instrumentation;
    }

    /** Whether the agent rewrites the class of this internal name: all but those of the JDK and of Situ. */
    public static boolean isApplication(String name) {
        if (name.startsWith("java/") || name.startsWith("jdk/") || name.startsWith("sun/")
                || name.startsWith("situ/") || name.startsWith("[")) {
            return false;
        }
        int end = name.lastIndexOf('/');
        return end < 0 || !JDK_PACKAGES.contains(name.substring(0, end).replace('/', '.'));
    }

    public static boolean isApplication(Class<?> type) {
        return !type.isPrimitive() && isApplication(type.getName().replace('.', '/'));
    }

    /** Changes when the application gains a class or a lambda, which may outdate an analysis of its calls. */
    public static int generation() {
        return GENERATION.get();
    }

    /** Whether the application may make a LinkedHashMap that a read changes. */
    public static boolean hasAccessOrderedMaps() {
        return hasAccessOrderedMaps;
    }

    /** Hears of each method that a loaded class names. */
    public static void noteCall(String owner, String name, String descriptor) {
        if (descriptor.equals("(IFZ)V") && name.equals("<init>") && owner.equals("java/util/LinkedHashMap")) {
            hasAccessOrderedMaps = true;
            advanceGeneration();
        }
    }

    static void advanceGeneration() {
        GENERATION.incrementAndGet();
    }

    private static Set<String> jdkPackages() {
        Set<String> packages = new HashSet<>();
        for (Module module : ModuleLayer.boot().modules()) {
            if (module.getName().startsWith("java.") || module.getName().startsWith("jdk.")) {
                packages.addAll(module.getPackages());
            }
        }
        return packages;
    }
}
