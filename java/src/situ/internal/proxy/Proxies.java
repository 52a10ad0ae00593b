package situ.internal.proxy;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.Jvm;
import situ.internal.Native;
import situ.internal.ProxyTypes;
import situ.internal.RawObjects;
import situ.internal.Session;

/**
 * Makes proxies, and tells them from other objects. A proxy is allocated without a constructor, so all its
 * fields are empty but the one that holds its {@link Handle}, if it has one. The library asks for one when a
 * remote object reaches the host, and keeps at most one for each object, so == on proxies is the identity of
 * their objects.
 *
 * <p>A guard that knows the class reads the handle field itself. {@link #handleOf} serves any object, from a
 * table of the classes that have had a proxy.
 */
public final class Proxies {
    /** In place of an offset: the handle is in {@link HandleTable}. */
    private static final long IN_TABLE = -1;

    private record Shape(Class<?> remoteClass, Class<?> type, long handleOffset) {}

    private static final Set<Class<?>> PLAIN_VALUES = Set.of(String.class, Boolean.class, Byte.class,
            Character.class, Short.class, Integer.class, Long.class, Float.class, Double.class);
    /** By the class of the remote object. */
    private static final Map<Class<?>, Shape> SHAPES = new ConcurrentHashMap<>();

    /**
     * By the class of the proxy. Replaced whole, and null until there is a proxy, so that asking is cheap.
     */
    private static volatile Map<Class<?>, Shape> proxyClasses;

    private static volatile boolean areAnyInTable;

    /** The first method without guards that has run, if any has. */
    private static volatile String unguardedMethod;

    private Proxies() {}

    /** Null for all but a proxy. */
    public static Handle handleOf(Object any) {
        Map<Class<?>, Shape> classes = proxyClasses;
        Shape shape = classes == null || any == null ? null : classes.get(any.getClass());
        if (shape == null) {
            return null;
        }
        return shape.handleOffset == IN_TABLE ? HandleTable.get(any)
                                              : (Handle) RawObjects.get(any, shape.handleOffset);
    }

    /** For the class of a proxy, that of its object. Any other class is given back. */
    public static Class<?> remoteClass(Class<?> type) {
        Map<Class<?>, Shape> classes = proxyClasses;
        Shape shape = classes == null ? null : classes.get(type);
        return shape == null ? type : shape.remoteClass;
    }

    /** The caller is a method that would use a proxy's empty fields, so the program must have no proxy. */
    static void forbid() {
        if (unguardedMethod == null) {
            unguardedMethod = DeviceResults.caller();
        }
        if (proxyClasses != null) {
            throw unguarded(DeviceResults.caller());
        }
    }

    private static SituException unguarded(String method) {
        return new SituException(method
                + " is too large for the guards that a program with remote objects needs; split the method");
    }

    static boolean areAnyInTable() {
        return areAnyInTable;
    }

    /** As {@link Native#deviceFor}, which is asked only about arguments that hold other objects. */
    static int deviceFor(Object[] arguments) {
        int device = -1;
        for (Object argument : arguments) {
            Handle handle = handleOf(argument);
            if (handle != null && (device < 0 || device == handle.device())) {
                device = handle.device();
            } else if (argument != null && !PLAIN_VALUES.contains(argument.getClass())) {
                return Native.deviceFor(Session.id(), arguments);
            }
        }
        return device;
    }

    /** Throws unless the proxies of this class are instances of it. */
    static void requireInstances(Class<?> type) {
        if (!type.isAssignableFrom(shapeOf(type).type)) {
            throw ProxyTypes.noInstance(type);
        }
    }

    // The library calls the next two.

    static long handle(Object any) {
        Handle handle = handleOf(any);
        return handle == null ? 0 : handle.bits();
    }

    static Object create(Class<?> type, long handle) {
        return instantiate(shapeOf(type), handle);
    }

    private static Shape shapeOf(Class<?> type) {
        if (unguardedMethod != null) {
            throw unguarded(unguardedMethod);
        }
        Shape shape = SHAPES.get(type);
        return shape != null ? shape : register(type, ProxyClasses.of(type));
    }

    private static Shape register(Class<?> type, Class<?> proxyClass) {
        boolean isInTable = proxyClass == type && !Jvm.isApplication(type);
        Shape shape = new Shape(
                type, proxyClass, isInTable ? IN_TABLE : RawObjects.offset(proxyClass, Handle.FIELD));
        synchronized (SHAPES) {
            areAnyInTable |= isInTable;
            Map<Class<?>, Shape> classes =
                    new IdentityHashMap<>(proxyClasses == null ? Map.of() : proxyClasses);
            classes.put(proxyClass, shape);
            proxyClasses = classes;
            SHAPES.put(type, shape);
        }
        return shape;
    }

    private static Object instantiate(Shape shape, long handle) {
        Object proxy = RawObjects.allocate(shape.type);
        if (shape.handleOffset == IN_TABLE) {
            HandleTable.put(proxy, new Handle(handle));
        } else {
            RawObjects.put(proxy, shape.handleOffset, new Handle(handle));
        }
        return proxy;
    }
}
