package situ.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.BaseStream;

/**
 * The objects that both the host and a device may reach, known by their types. Static fields always count.
 *
 * @param types the classes of the objects and arrays; for the JDK's, an interface may stand for its classes
 * @param isUnbounded whether there may be objects of any other type too
 */
public record SharedState(Set<Class<?>> types, boolean isUnbounded) {
    public static final SharedState NONE = new SharedState(Set.of(), false);

    /** What any device shares so far. */
    public static SharedState current() {
        return new SharedState(SharedClasses.anywhere(), false);
    }

    /**
     * What two devices may both have by their next launch. That brings the host's changes, so a device may
     * gain whatever its shared objects can refer to.
     */
    public static SharedState common() {
        List<Class<?>> holders = new ArrayList<>(SharedClasses.anywhere());
        holders.removeIf(type -> type.isArray() && type.getComponentType().isPrimitive());
        return new SharedState(SharedClasses.common(), false).with(StaticReach.ofTypes(holders));
    }

    /** The union, which is this object if the other adds nothing. */
    public SharedState with(SharedState other) {
        if (isUnbounded || !other.isUnbounded && types.containsAll(other.types)) {
            return this;
        }
        Set<Class<?>> union = new HashSet<>(types);
        union.addAll(other.types);
        return new SharedState(union, other.isUnbounded);
    }

    /** The kinds of its arrays, as in src/bytecode/analysis/array_kinds.h. */
    public int arrays() {
        int kinds = isUnbounded ? -1 : 0;
        for (Class<?> type : types) {
            if (type.isArray()) {
                kinds |= arraysOf(type.getComponentType());
            }
        }
        return kinds;
    }

    /** Whether the code may store an object in one of these arrays. */
    public boolean getsObjectsFrom(Effects code) {
        return (code.arraysWritten() & arrays() & arraysOf(Object.class)) != 0;
    }

    static int arraysOf(Class<?> element) {
        return 1 << (element.isPrimitive() ? element.descriptorString().charAt(0) : 'L') - 'A';
    }

    /** An enum's constants always count, since the JDK can find them without naming a field. */
    public boolean contains(Place place) {
        if (place.isStatic() || Enum.class.isAssignableFrom(place.type()) || isUnbounded) {
            return true;
        }
        for (Class<?> type : types) {
            if (place.isField() ? place.type().isAssignableFrom(type) : mayHaveInsides(type, place.type())) {
                return true;
            }
        }
        return false;
    }

    /** What the code may write of this; null if nothing. */
    public String writtenBy(Effects code) {
        for (Place place : code.written()) {
            if (contains(place)) {
                return place.toString();
            }
        }
        return (code.arraysWritten() & arrays()) != 0 ? "an array" : null;
    }

    /** Whether the JDK's code, given an object of the type {@code used}, may get at the shared one. */
    private static boolean mayHaveInsides(Class<?> shared, Class<?> used) {
        Class<?> base = shared;
        while (base != null && Jvm.isApplication(base)) {
            base = base.getSuperclass();
        }
        if (shared.isArray() || base == null
                || base == Object.class || base == Enum.class || base == Record.class) {
            return false;
        }
        boolean isContainer = Iterable.class.isAssignableFrom(base) || Map.class.isAssignableFrom(base);
        return used.isAssignableFrom(shared) || base.isAssignableFrom(used) || isContainer && isView(used)
                || base.isInterface() && Collection.class.isAssignableFrom(base)
                && Collection.class.isAssignableFrom(used);
    }

    /** Through such a type, a collection or a map of another type can be used. */
    private static boolean isView(Class<?> used) {
        return used.isAssignableFrom(Collection.class) || used == Map.Entry.class
                || used.isInterface()
                && (Set.class.isAssignableFrom(used) || BaseStream.class.isAssignableFrom(used));
    }
}
