package situ.device;

import java.util.IdentityHashMap;
import java.util.Map;

/** Substitutes for hash tables, which use reflection to learn whether colliding keys can be ordered. */
final class Tables {
    /** Each device fills its own copy. */
    private static final Map<Class<?>, Boolean> ORDERED = new IdentityHashMap<>();

    private Tables() {}

    static final class OfHashMap {
        static Class<?> comparableClassFor(Object key) {
            if (!(key instanceof Comparable)) {
                return null;
            }
            Class<?> type = key.getClass();
            if (!ORDERED.containsKey(type)) {
                ORDERED.put(type, Host.comparesItself(type));
            }
            return ORDERED.get(type) ? type : null;
        }
    }
}
