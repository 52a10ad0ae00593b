package situ.internal.proxy;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.Jvm;
import situ.internal.RawObjects;

/**
 * The fields of a fetched copy, before a class's own code for serialisation runs on it. If that code assigns
 * one, the remote object would miss the write.
 */
record Unchanged(Object copy, List<Object> values) {
    private static final Set<String> OWN_CODE = Set.of("writeObject", "writeExternal", "writeReplace");

    /** Empty for a class that has no such code. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            boolean hasOwnCode = false;
            for (Class<?> owner = type; Jvm.isApplication(owner); owner = owner.getSuperclass()) {
                for (Method method : owner.getDeclaredMethods()) {
                    hasOwnCode |= OWN_CODE.contains(method.getName());
                }
                fields.addAll(List.of(owner.getDeclaredFields()));
            }
            fields.removeIf(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) != 0);
            return hasOwnCode ? fields : List.of();
        }
    };

    /** Null if there is nothing to watch. */
    static Unchanged of(Object copy) {
        List<Field> fields = FIELDS.get(copy.getClass());
        return fields.isEmpty()
                ? null
                : new Unchanged(copy, fields.stream().map(field -> RawObjects.partOf(copy, field)).toList());
    }

    void require() {
        List<Field> fields = FIELDS.get(copy.getClass());
        for (int i = 0; i < fields.size(); i++) {
            Object now = RawObjects.partOf(copy, fields.get(i));
            if (fields.get(i).getType().isPrimitive() ? !now.equals(values.get(i)) : now != values.get(i)) {
                throw new SituException(DeviceResults.caller() + ": serialising a remote "
                        + copy.getClass().getName() + " assigns its field " + fields.get(i).getName()
                        + ", but the stream has only a copy; write the result of Situ.fetch instead");
            }
        }
    }
}
