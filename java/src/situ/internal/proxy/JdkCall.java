package situ.internal.proxy;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.Jvm;
import situ.internal.Native;
import situ.internal.Placement;
import situ.internal.Session;
import situ.internal.Site;
import situ.internal.batch.Batch;

/** A call of a JDK method on a proxy, and the steps from which the host can put its effect together. */
record JdkCall(Site site, Object proxy, Handle handle, Object[] arguments) {
    private static final Set<String> STORE_RESULTS =
            Set.of("compute", "computeIfAbsent", "computeIfPresent", "merge", "replaceAll");
    private static final Map<String, Site> ERRANDS = new ConcurrentHashMap<>();

    /** By the class of the remote object; null if it counts no changes. */
    private static final ClassValue<Site> CHANGE_COUNTS = new ClassValue<>() {
        @Override
        protected Site computeValue(Class<?> type) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (field.getName().equals("modCount") && owner.getClassLoader() == null) {
                        return Site.register(null, Type.getInternalName(owner), field.getName(), "I");
                    }
                }
            }
            return null;
        }
    };

    Object last() {
        return arguments[arguments.length - 1];
    }

    boolean canCross(Object... values) {
        Object[] all = new Object[values.length + 1];
        all[0] = proxy;
        System.arraycopy(values, 0, all, 1, values.length);
        return Proxies.deviceFor(all) >= 0;
    }

    /** Whether all arguments can cross, and the lambdas that the method runs are fit for a device. */
    boolean canMove() {
        for (int i = 0; i < arguments.length; i++) {
            Class<?> type = arguments[i] == null ? Object.class : arguments[i].getClass();
            if (type.isHidden() && Jvm.isApplication(type) && runsArgument(i)
                    && Placement.keepsLambda(arguments[i], STORE_RESULTS.contains(site.name()))) {
                return false;
            }
        }
        return canCross(arguments);
    }

    private boolean runsArgument(int index) {
        return !Type.getArgumentTypes(site.descriptor())[index].equals(Type.getType(Object.class));
    }

    /** Makes the call as it is, which refuses what cannot cross. */
    Object onDevice() {
        return Hooks.call(proxy, handle, site.id(), arguments);
    }

    /** Makes the call at once, with another last argument. */
    Object withLast(Object last) {
        Object[] changed = arguments.clone();
        changed[changed.length - 1] = last;
        return with(changed);
    }

    Object with(Object[] others) {
        return invoke(site, proxy, others);
    }

    /** Copies an argument to the proxy's device. */
    Object copyOf(Object argument) {
        return RemoteDevice.all().get(handle.device()).copyOf(argument);
    }

    /** Runs a method of {@link Errands} on the proxy's device. */
    Object errand(String name, Object... given) {
        return invoke(ERRANDS.computeIfAbsent(name, JdkCall::errandNamed), null, given);
    }

    /** Runs the method of this interface on an object of the host. */
    Object onHost(Class<?> type, Object view) {
        try {
            return methodOf(type).invoke(view, arguments);
        } catch (InvocationTargetException failure) {
            throw DeviceResults.rethrow(failure.getCause());
        } catch (IllegalAccessException failure) {
            throw new SituException("cannot call " + site, failure);
        }
    }

    /** Null if the type has no such method. */
    Method methodOf(Class<?> type) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(site.name())
                    && Type.getMethodDescriptor(method).equals(site.descriptor())) {
                return method;
            }
        }
        return null;
    }

    /** The class or interface whose code the device would run. */
    Class<?> implementer() {
        return methodOf(Proxies.remoteClass(proxy.getClass())).getDeclaringClass();
    }

    /** The number by which a collection of the JDK notices that it has been changed, or 0. */
    long changeCount() {
        Site field = CHANGE_COUNTS.get(Proxies.remoteClass(proxy.getClass()));
        if (field == null) {
            return 0;
        }
        Batch.complete();
        return Native.getPrimitive(Session.id(), field.number(), handle.bits());
    }

    /** Fails as the collection's own method does if the function has changed the collection. */
    void requireUnchanged(long changeCount) {
        if (changeCount() != changeCount && !implementer().isInterface()) {
            throw new ConcurrentModificationException();
        }
    }

    /** Says nothing if the JDK made the call, since the program could not change that. */
    void warnOfSlowWay() {
        String place = DeviceResults.caller(site.name());
        if (!place.startsWith("java.") && !place.startsWith("jdk.")) {
            Session.warnOnce(place + ": an argument of " + site
                    + " cannot cross or is not fit for a device, so it runs on the host and reaches the remote elements one by one");
        }
    }

    /** Round the batch, which would take a step's result for that of the whole call. */
    private Object invoke(Site method, Object receiver, Object[] given) {
        Batch.complete();
        try {
            return method.checked(
                    Native.invoke(Session.id(), handle.device(), method.number(), receiver, given));
        } catch (SituException refusal) {
            throw DeviceResults.withCaller(refusal);
        }
    }

    private static Site errandNamed(String name) {
        for (Method method : Errands.class.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return Site.register(
                        null, Type.getInternalName(Errands.class), name, Type.getMethodDescriptor(method));
            }
        }
        throw new IllegalArgumentException(name);
    }
}
