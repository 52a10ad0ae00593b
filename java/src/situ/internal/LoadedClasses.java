package situ.internal;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The application's loaded classes, by ancestor and by package. Each list only grows, so a reader asks for
 * what follows the classes that it knows.
 */
final class LoadedClasses {
    private static final Class<?>[] NONE = {};

    /**
     * The agent sees a class before the JVM lists it. By name, the threads that may still be defining one.
     */
    private static final Map<String, Thread> ANNOUNCED = new ConcurrentHashMap<>();

    private static final Set<Class<?>> SEEN = new HashSet<>();
    private static final Map<Class<?>, List<Class<?>>> BY_ANCESTOR = new HashMap<>();
    private static final Map<ClassLoader, Map<String, List<Class<?>>>> BY_PACKAGE = new IdentityHashMap<>();
    private static int generation = -1;

    private LoadedClasses() {}

    /** It takes no lock, since the class's loader may hold one. */
    static void announce(String internalName) {
        ANNOUNCED.put(internalName.replace('/', '.'), Thread.currentThread());
    }

    /** Those that can have instances. */
    static synchronized Class<?>[] subtypes(Class<?> ancestor, int known) {
        refresh();
        return after(BY_ANCESTOR.get(ancestor), known);
    }

    /** Without the classes of lambdas, which name no fields but their own. */
    static synchronized Class<?>[] inPackageOf(Class<?> member, int known) {
        refresh();
        return after(BY_PACKAGE.getOrDefault(member.getClassLoader(), Map.of()).get(member.getPackageName()),
                known);
    }

    private static Class<?>[] after(List<Class<?>> classes, int known) {
        return classes == null ? NONE : classes.subList(known, classes.size()).toArray(NONE);
    }

    private static void refresh() {
        int now = Jvm.generation();
        if (generation == now && ANNOUNCED.isEmpty()) {
            return;
        }
        // Their classes are listed by now, or were refused.
        ANNOUNCED.values().removeIf(thread -> thread == Thread.currentThread() || !thread.isAlive());
        for (Class<?> type : Jvm.instrumentation().getAllLoadedClasses()) {
            // A generated proxy class only stands for another class.
            if (SEEN.add(type) && Jvm.isApplication(type)
                    && !type.getName().contains(GeneratedNames.PROXY_INFIX)) {
                add(type);
            }
        }
        generation = now;
    }

    private static void add(Class<?> type) {
        if (ANNOUNCED.remove(type.getName()) != null) {
            Jvm.advanceGeneration(); // An analysis since it was announced may have missed it.
        }
        if (!type.isHidden()) {
            BY_PACKAGE.computeIfAbsent(type.getClassLoader(), loader -> new HashMap<>())
                    .computeIfAbsent(type.getPackageName(), name -> new ArrayList<>())
                    .add(type);
        }
        if (!Modifier.isAbstract(type.getModifiers())) {
            addUnder(type, type);
        }
    }

    private static void addUnder(Class<?> ancestor, Class<?> type) {
        List<Class<?>> subtypes = BY_ANCESTOR.computeIfAbsent(ancestor, key -> new ArrayList<>());
        if (!subtypes.isEmpty() && subtypes.get(subtypes.size() - 1) == type) {
            return;
        }
        subtypes.add(type);
        if (ancestor.getSuperclass() != null) {
            addUnder(ancestor.getSuperclass(), type);
        }
        for (Class<?> implemented : ancestor.getInterfaces()) {
            addUnder(implemented, type);
        }
    }
}
