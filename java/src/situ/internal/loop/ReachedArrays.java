package situ.internal.loop;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import situ.internal.Jvm;
import situ.internal.RawObjects;
import situ.internal.array.OpenArrays;
import situ.internal.array.ResidentArray;

/**
 * Looks a short way from a loop's objects for resident arrays, when its code does not tell whether it uses
 * any. The static fields of the application's classes on the way count too, since a lambda need not capture
 * those.
 */
final class ReachedArrays {
    private static final int MOST_OBJECTS = 1000;
    private static final int MOST_ELEMENTS = 8;

    private static final ClassValue<List<Field>> REFERENCES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                addFields(owner, false, fields);
            }
            if (Jvm.isApplication(type.getNestHost())) {
                addFields(type.getNestHost(), true, fields);
            }
            return fields;
        }
    };

    private ReachedArrays() {}

    private static void addFields(Class<?> owner, boolean areStatic, List<Field> into) {
        try {
            for (Field field : owner.getDeclaredFields()) {
                if (!field.getType().isPrimitive() && Modifier.isStatic(field.getModifiers()) == areStatic) {
                    into.add(field);
                }
            }
        } catch (LinkageError missing) {
            // A field's class cannot be loaded, so the program has no use for it either.
        }
    }

    private static boolean isOwnCollection(Object object) {
        return (object instanceof Iterator || object instanceof Iterable || object instanceof Map
                       || object instanceof CharSequence)
                && Jvm.isApplication(object.getClass());
    }

    /** Those of the application's classes, also behind one of the JDK's iterators. */
    static Object[] ownCollections(Object[] locals) {
        List<Object> found = new ArrayList<>();
        for (Object local : locals) {
            if (isOwnCollection(local)) {
                found.add(local);
            } else if (local instanceof Iterator) {
                for (Field field : REFERENCES.get(local.getClass())) {
                    Object part = RawObjects.partOf(local, field);
                    found.add(isOwnCollection(part) ? part : null);
                }
            }
        }
        return found.toArray();
    }

    static long bytes(Object[] locals) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> pending = new ArrayDeque<>();
        for (Object local : locals) {
            add(local, seen, pending);
        }
        long total = 0;
        while (!pending.isEmpty() && seen.size() < MOST_OBJECTS) {
            Object object = pending.poll();
            if (object instanceof ResidentArray array) {
                total += OpenArrays.bytesOf(array);
            } else if (object instanceof Object[] elements) {
                for (int i = 0; i < elements.length && i < MOST_ELEMENTS; i++) {
                    add(elements[i], seen, pending);
                }
            } else if (!(object instanceof Class || object instanceof Thread
                               || object instanceof ClassLoader)) {
                for (Field field : REFERENCES.get(object.getClass())) {
                    add(Modifier.isStatic(field.getModifiers()) ? RawObjects.getStatic(field)
                                                                : RawObjects.partOf(object, field),
                            seen, pending);
                }
            }
        }
        return total;
    }

    private static void add(Object object, Set<Object> seen, Deque<Object> pending) {
        if (object != null && seen.add(object)) {
            pending.add(object);
        }
    }
}
