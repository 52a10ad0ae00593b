package situ.internal;

import java.lang.instrument.Instrumentation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.Type;
import situ.SituException;

/**
 * What Situ knows of the JVM that it lives in. The agent records it as classes load, and all other packages
 * read it. An <i>application</i> class is one that the agent rewrites. An <i>early</i> class is one of those
 * that another agent loaded before Situ's started, too soon to be given a field for a handle.
 */
public final class Jvm {
    public static final String LOCKS_PACKAGE = "java/util/concurrent/locks/";

    private static final Set<String> JDK_PACKAGES = jdkPackages();
    private static final String LANG = "java/lang/";

    /**
     * The JDK_VALUE classes of src/bytecode/classfile/jdk.c, which the agent needs before the library is
     * there.
     */
    private static final Set<String> VALUES = Set.of(
            "String", "Class", "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double");

    private static final AtomicInteger GENERATION = new AtomicInteger();
    private static final Set<String> EARLY = ConcurrentHashMap.newKeySet();
    private static final Map<String, Throwable> UNGUARDED = new ConcurrentHashMap<>();
    private static volatile Instrumentation instrumentation;

    private static volatile boolean hasAccessOrderedMaps;
    private static volatile boolean hasHostMonitors;

    private Jvm() {}

    /** False if the agent runs already, as when two options name it. */
    public static boolean attach(Instrumentation services) {
        if (instrumentation != null) {
            return false;
        }
        instrumentation = services;
        return true;
    }

    public static Instrumentation instrumentation() {
        if (instrumentation == null) {
            throw new SituException(
                    "Situ's agent is not loaded: start the program with `situ run` or -javaagent:situ.jar");
        }
        return instrumentation;
    }

    /** Whether the agent rewrites the class of this internal name: all but the JDK's, Situ's and JaCoCo's. */
    public static boolean isApplication(String name) {
        if (name.startsWith("java/") || name.startsWith("jdk/") || name.startsWith("sun/")
                || name.startsWith("com/sun/proxy/") || name.startsWith("situ/")
                || name.startsWith("org/jacoco/agent/rt/") || name.startsWith("[")) {
            return false;
        }
        int end = name.lastIndexOf('/');
        return end < 0 || !JDK_PACKAGES.contains(name.substring(0, end).replace('/', '.'));
    }

    public static boolean isApplication(Class<?> type) {
        return !type.isPrimitive() && isApplication(Type.getInternalName(type));
    }

    /**
     * For a class, not an interface. It goes by name, since a guard is written before its class is loaded.
     */
    public static boolean hasHandleField(String name) {
        return isApplication(name) && !EARLY.contains(name);
    }

    /**
     * False for the types whose values always cross as copies: primitives, arrays, strings, boxes and
     * classes.
     */
    public static boolean mayBeProxy(Type type) {
        if (type.getSort() != Type.OBJECT) {
            return false;
        }
        String name = type.getInternalName();
        return !name.startsWith(LANG) || !VALUES.contains(name.substring(LANG.length()));
    }

    /** Hears of a class that was loaded before the agent started. */
    public static void noteEarly(Class<?> type) {
        EARLY.add(Type.getInternalName(type));
    }

    /** Hears of a loaded class that could not be given guards. */
    public static void noteUnguarded(Class<?> type, Throwable cause) {
        UNGUARDED.put(type.getName(), cause);
    }

    /** Without guards, a proxy would run the class's methods on the host, with empty fields. */
    public static void requireGuards(Class<?> type) {
        Throwable cause = UNGUARDED.get(type.getName());
        if (cause != null) {
            throw new SituException("cannot make a proxy of " + type.getName()
                            + ", which another agent loaded or changed: " + cause,
                    cause);
        }
    }

    /** Changes when the application gains a class or a lambda, which may outdate an analysis of its calls. */
    public static int generation() {
        return GENERATION.get();
    }

    /** Whether the application may make a LinkedHashMap that a read changes. */
    public static boolean hasAccessOrderedMaps() {
        return hasAccessOrderedMaps;
    }

    /** Whether a loaded class has a synchronized block or a static synchronized method, or uses a lock. */
    public static boolean hasHostMonitors() {
        return hasHostMonitors;
    }

    public static void noteHostMonitor() {
        hasHostMonitors = true;
    }

    /** Hears of each method that a loaded class names. */
    public static void noteCall(String owner, String name, String descriptor) {
        if (owner.startsWith(LOCKS_PACKAGE)) {
            hasHostMonitors = true;
        }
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
