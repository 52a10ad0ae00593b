package situ.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * Finds the objects that a program uses as markers, such as a tree's NIL, so that a deep copy keeps them. One
 * is in a static field that only the initialiser sets, and leads to no other object, so keeping it shares no
 * data.
 */
final class Sentinels {
    private static final Set<Field> SEEN = new HashSet<>();
    /** Whose classes may not have been initialised when they were last read. */
    private static final List<Field> EMPTY = new ArrayList<>();
    private static int generation = -1;

    private Sentinels() {}

    /** One that no earlier call gave, or null. */
    static synchronized Object next() {
        if (generation != Jvm.generation()) {
            generation = Jvm.generation();
            for (Field field : StaticState.allFields()) {
                if (mayHoldSentinel(field.getType()) && SEEN.add(field) && isSetOnce(field)) {
                    EMPTY.add(field);
                }
            }
        }
        for (int i = EMPTY.size() - 1; i >= 0; i--) {
            Object value = RawObjects.getStatic(EMPTY.get(i));
            if (value != null) {
                EMPTY.remove(i);
                if (mayHoldSentinel(value.getClass()) && StaticState.leadsNowhere(value)) {
                    return value;
                }
            }
        }
        return null;
    }

    private static boolean mayHoldSentinel(Class<?> type) {
        return type == Object.class || !type.isArray() && !type.isEnum() && Jvm.isApplication(type);
    }

    private static boolean isSetOnce(Field field) {
        if (Modifier.isFinal(field.getModifiers())) {
            return true;
        }
        ClassNode owner = ClassBytes.parse(field.getDeclaringClass());
        List<String> setters = new ArrayList<>();
        owner.methods.forEach(method -> method.instructions.forEach(instruction -> {
            if (instruction instanceof FieldInsnNode access && access.getOpcode() == Opcodes.PUTSTATIC
                    && access.owner.equals(owner.name) && access.name.equals(field.getName())) {
                setters.add(method.name);
            }
        }));
        return setters.equals(List.of("<clinit>"));
    }
}
