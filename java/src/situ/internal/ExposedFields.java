package situ.internal;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The fields that reflection has read or written. Bytecode may show that only such a field refers to its
 * array or collection, but the program may have another reference now.
 */
public final class ExposedFields {
    /** The types of a class's fields, by name. */
    private static final ClassValue<Map<String, Class<?>>> OF_CLASS = new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private ExposedFields() {}

    /** Null is left for the JDK to refuse. */
    public static void note(Field field) {
        if (field == null || field.getType().isPrimitive()) {
            return;
        }
        Map<String, Class<?>> known = OF_CLASS.get(field.getDeclaringClass());
        if (!known.containsKey(field.getName())) {
            known.put(field.getName(), field.getType());
            Jvm.advanceGeneration();
        }
    }

    /** The declared type; null unless the place is an exposed field that could own something. */
    static Class<?> typeOf(Place place) {
        Class<?> type =
                place.isField() && !place.holdsValue() ? OF_CLASS.get(place.type()).get(place.name()) : null;
        return type == null || Jvm.isApplication(type) ? null : type;
    }
}
