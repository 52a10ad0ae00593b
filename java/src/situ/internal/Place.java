package situ.internal;

import java.lang.reflect.Field;
import org.objectweb.asm.Type;

/**
 * A field, with the array or collection that only it refers to. With no field, the insides of the JDK's
 * objects of the type. src/bytecode/analysis/footprint.h finds the places that code uses.
 */
public record Place(Class<?> type, String name, String descriptor, boolean isStatic) {
    public boolean isField() {
        return name != null;
    }

    /** Whether it is a field for a primitive, a box, a string or a class. */
    public boolean holdsValue() {
        return isField() && descriptor.charAt(0) != '[' && !mayHoldObject();
    }

    /** Whether what is stored in it may be more than a value or an array of values. */
    public boolean mayHoldObject() {
        return !isField() || Jvm.mayBeProxy(Type.getType(descriptor.replace("[", "")));
    }

    Field field() {
        return RawObjects.field(type, name);
    }

    @Override
    public String toString() {
        return isField() ? "the field " + type.getName() + "." + name : "a " + type.getName();
    }
}
