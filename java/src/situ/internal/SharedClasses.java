package situ.internal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The classes of the objects that can change, and that a device has in common with the host: arrays that both
 * reach, and whatever the device has reached through a static field. The library keeps this current. It also
 * counts the arrays that a queued call is going to keep.
 */
public final class SharedClasses {
    private static final Map<Integer, Set<Class<?>>> BY_DEVICE = new HashMap<>();
    private static final Set<Class<?>> COMMON = new HashSet<>();
    private static volatile int version;

    private SharedClasses() {}

    /** The exact classes, those of arrays too. */
    public static synchronized Set<Class<?>> on(int device) {
        return BY_DEVICE.getOrDefault(device, Set.of());
    }

    /** The same for all devices together. */
    static synchronized Set<Class<?>> anywhere() {
        Set<Class<?>> all = new HashSet<>();
        for (Set<Class<?>> classes : BY_DEVICE.values()) {
            all.addAll(classes);
        }
        return all;
    }

    /** Those of which two devices may have the same object. */
    static synchronized Set<Class<?>> common() {
        return Set.copyOf(COMMON);
    }

    static synchronized void noteCommon(Class<?> type) {
        if (COMMON.add(type)) {
            version++;
        }
    }

    /** Changes whenever an answer above does. It is 0 until anything is shared. */
    public static int version() {
        return version;
    }

    /** The library calls this when a device gains its first such object of a class, or loses its last. */
    static synchronized void note(int device, Class<?> type, boolean isShared) {
        Set<Class<?>> classes = new HashSet<>(on(device));
        if (isShared ? classes.add(type) : classes.remove(type)) {
            BY_DEVICE.put(device, Set.copyOf(classes));
            if (!isShared && BY_DEVICE.values().stream().filter(each -> each.contains(type)).count() < 2) {
                COMMON.remove(type);
            }
            version++;
        }
    }
}
