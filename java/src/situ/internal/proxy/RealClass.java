package situ.internal.proxy;

import java.util.Objects;

/** Hides generated proxy classes from getClass. Devices run this too, as the body of Object::getClass. */
public final class RealClass {
    /** Every generated proxy class implements it. */
    public interface Generated {}

    private RealClass() {}

    /** Follows a call of getClass. */
    public static Class<?> of(Class<?> type) {
        return type.isSynthetic() ? Proxies.remoteClass(type) : type;
    }

    public static Class<?> getClass(Object any) {
        Class<?> type = Objects.requireNonNull(any).getClass();
        return any instanceof Generated ? Proxies.remoteClass(type) : type;
    }

    /** Gives the object for Class.isInstance, since a proxy is no instance of a private class. */
    public static Object toTest(Class<?> type, Object any) {
        return any instanceof Generated ? JdkHooks.standIn(any) : any;
    }
}
