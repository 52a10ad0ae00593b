package situ.internal;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Searches the objects that the application's static fields reach, nearest first. Such an object may be
 * passed to a device, which could as well have reached it by itself.
 */
final class StaticState {
    private static final int MOST_OBJECTS = 1 << 20;

    /** What the last search found, so that passing each element of a list does not search for each. */
    private static WeakReference<Set<Object>> lastFound = new WeakReference<>(null);
    private static WeakReference<Field[]> lastRoots = new WeakReference<>(null);

    private final Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Queue<Object> waiting = new ArrayDeque<>();

    private StaticState() {}

    /** The fields of a class that hold objects: its own static ones, and the offsets of an instance's. */
    private record Fields(Field[] statics, long[] offsets) {
        static final ClassValue<Fields> OF_CLASS = new ClassValue<>() {
            @Override
            protected Fields computeValue(Class<?> type) {
                Field[] own = declaredBy(type);
                long[] inherited =
                        type.getSuperclass() == null ? new long[0] : get(type.getSuperclass()).offsets;
                LongStream offsets = Arrays.stream(own)
                                             .filter(field -> !Modifier.isStatic(field.getModifiers()))
                                             .mapToLong(RawObjects.UNSAFE::objectFieldOffset);
                return new Fields(Arrays.stream(own)
                                          .filter(field -> Modifier.isStatic(field.getModifiers()))
                                          .toArray(Field[] ::new),
                        LongStream.concat(Arrays.stream(inherited), offsets).toArray());
            }
        };

        private static Field[] declaredBy(Class<?> type) {
            try {
                return Arrays.stream(type.getDeclaredFields())
                        .filter(field -> !field.getType().isPrimitive())
                        .toArray(Field[] ::new);
            } catch (LinkageError missingType) {
                return new Field[0];
            }
        }
    }

    /**
     * Listing the classes takes longer than most searches, so that is done again only if the search fails.
     */
    static boolean reaches(Object object) {
        Set<Object> known = lastFound.get();
        if (known != null && known.contains(object) || isReachedFrom(lastRoots.get(), object)) {
            return true;
        }
        Field[] roots = allFields();
        boolean areNew = !Arrays.equals(roots, lastRoots.get());
        lastRoots = new WeakReference<>(roots);
        return areNew && isReachedFrom(roots, object);
    }

    /** The static fields of the application's loaded classes that hold objects. */
    static Field[] allFields() {
        return Arrays.stream((Class<?>[]) Jvm.instrumentation().getAllLoadedClasses())
                .filter(type -> !type.isArray() && Jvm.isApplication(type))
                .flatMap(type -> Arrays.stream(Fields.OF_CLASS.get(type).statics))
                .toArray(Field[] ::new);
    }

    /** Whether all its fields hold null, primitives, the object itself or other things that lead nowhere. */
    static boolean leadsNowhere(Object object) {
        return Arrays.stream(Fields.OF_CLASS.get(object.getClass()).offsets)
                .mapToObj(offset -> RawObjects.get(object, offset))
                .allMatch(part -> part == null || part == object || part instanceof Enum || endsSearch(part));
    }

    private static boolean isReachedFrom(Field[] roots, Object object) {
        if (roots == null) {
            return false;
        }
        Set<Object> found = new StaticState().search(roots, object);
        lastFound = new WeakReference<>(found);
        return found.contains(object);
    }

    /** Goes on for a while after it has found the object, for the sake of the next. */
    private Set<Object> search(Field[] roots, Object wanted) {
        for (Field field : roots) {
            add(RawObjects.getStatic(field));
        }
        for (int limit = MOST_OBJECTS; !waiting.isEmpty() && found.size() < limit;) {
            limit = found.contains(wanted) ? Math.min(limit, 2 * found.size()) : limit;
            expand(waiting.remove());
        }
        return found;
    }

    private void expand(Object object) {
        if (object instanceof Object[] array) {
            for (int i = 0; i < array.length && found.size() < MOST_OBJECTS; i++) {
                add(array[i]);
            }
            return;
        }
        for (long offset : Fields.OF_CLASS.get(object.getClass()).offsets) {
            add(RawObjects.get(object, offset));
        }
    }

    private void add(Object object) {
        if (object != null && !endsSearch(object) && found.add(object)) {
            waiting.add(object);
        }
    }

    /** Values hold nothing of interest, and the JVM's and Situ's own objects lead to everything. */
    private static boolean endsSearch(Object object) {
        return object instanceof String || object instanceof Integer || object instanceof Long
                || object instanceof Double || object instanceof Class || object instanceof ClassLoader
                || object instanceof Thread || object instanceof ThreadGroup || object instanceof Reference
                || object instanceof Module
                || object.getClass().getName().startsWith(GeneratedNames.INTERNAL_PACKAGES);
    }
}
