package situ.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The application's classes that devices may have instances of. A call on a device cannot reach the methods
 * of any other, such as the class for the part of a tree that is on the host.
 */
public final class DeviceClasses {
    private static final Set<Class<?>> GIVEN = ConcurrentHashMap.newKeySet();

    private DeviceClasses() {}

    /** The library reads each class for devices before one of them gets an instance. */
    static void note(Class<?> type) {
        GIVEN.add(type);
    }

    /** It grows when {@link #effects} may have another answer. */
    public static int count() {
        return GIVEN.size();
    }

    /**
     * As {@link Effects#of}, for a call that runs on a device. Calls before it may still bring instances of
     * the expected classes there, and so may the call itself. Null if these are not bounded.
     */
    public static Effects effects(Effects.Question question, SharedState expected) {
        while (!expected.isUnbounded()) {
            Effects found = Program.effects(question, mayBeThere(expected.types()));
            SharedState more = expected.with(found.reached()).with(found.made());
            if (more == expected) {
                return found;
            }
            expected = more;
        }
        return null;
    }

    /** An argument may be of any class that crosses by value. */
    private static Predicate<Class<?>> mayBeThere(Set<Class<?>> expected) {
        return type
                -> GIVEN.contains(type) || expected.contains(type) || type.isHidden() || type.isRecord()
                || Enum.class.isAssignableFrom(type) || Throwable.class.isAssignableFrom(type);
    }
}
