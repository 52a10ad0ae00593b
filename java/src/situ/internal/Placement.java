package situ.internal;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.objectweb.asm.Type;
import situ.internal.Effects.Flag;

/**
 * Whether Situ may, of its own choice, run code on a device: a static method that is given a proxy, or a
 * lambda that is given to a remote collection. The host can run any code, if slowly, so it keeps all that is
 * not proved to do the same on a device.
 *
 * <p>The one thing that the host cannot do is to store a new object in a remote one. So code that may do that
 * moves despite a doubt, and stays only for what a device is sure to refuse.
 */
public final class Placement {
    private static final ClassValue<Effects[]> FUNCTIONS = new ClassValue<>() {
        @Override
        protected Effects[] computeValue(Class<?> type) {
            return new Effects[1];
        }
    };

    private Placement() {}

    /**
     * For a lambda of the application that could cross. Its writes are right on a device, where it saves a
     * launch for each element, so only the doubt whether it can run there counts.
     */
    public static boolean keepsLambda(Object lambda, boolean mayStoreResult) {
        Effects[] known = FUNCTIONS.get(lambda.getClass());
        Effects code = known[0];
        if (code == null || !code.isCurrent()) {
            code = effectsOfLambda(lambda.getClass());
            known[0] = code;
        }
        boolean mustMove = mayStoreResult && (code.has(Flag.MAKES_OBJECT) || code.has(Flag.GETS_JDK_OBJECT))
                || code.has(Flag.MAKES_OBJECT) && code.has(Flag.STORES_OBJECT);
        return code.has(Flag.NEEDS_HOST) || mayFail(code) && !mustMove;
    }

    /** Any method but its one is a bridge, or is there to serialise it. */
    private static Effects effectsOfLambda(Class<?> type) {
        Method method = Arrays.stream(type.getDeclaredMethods())
                                .filter(each -> Modifier.isPublic(each.getModifiers()))
                                .findFirst()
                                .orElseThrow();
        return Effects.of(new Effects.Question(type, method.getName(), Type.getMethodDescriptor(method)));
    }

    /**
     * Enough for {@link #keepsStaticMethod}: after one doubt, the thousands of lambdas that it may call are
     * left unread.
     */
    static Effects effectsOfStaticMethod(Class<?> owner, String name, String descriptor) {
        int doubts = Flag.NEEDS_HOST.bit() | Flag.PREFERS_HOST.bit() | Flag.SEES_ALL.bit()
                | Flag.USES_HOST_STATE.bit();
        return Effects.of(new Effects.Question(owner, name, descriptor, null, false, doubts));
    }

    /** The result is of the JDK if its declared type is, since its proxy would then have another class. */
    static boolean keepsStaticMethod(Effects code, boolean hasJdkResult) {
        SharedState shared = SharedState.current().with(code.reached());
        boolean isDoubtful = mayFail(code) || shared.writtenBy(code) != null || code.has(Flag.USES_HOST_STATE)
                || hasJdkResult && code.has(Flag.GETS_JDK_OBJECT);
        return code.has(Flag.NEEDS_HOST) || isDoubtful && !storesNewObjects(code, shared);
    }

    private static boolean mayFail(Effects code) {
        return code.has(Flag.PREFERS_HOST) || code.has(Flag.SEES_ALL) || !isPlain(code.reached());
    }

    /** Any other object may be one that the device cannot get, such as another device's. */
    private static boolean isPlain(SharedState reached) {
        for (Class<?> type : reached.types()) {
            if (!type.isArray() && !type.isRecord() && !Enum.class.isAssignableFrom(type)) {
                return false;
            }
        }
        return !reached.isUnbounded();
    }

    private static boolean storesNewObjects(Effects code, SharedState shared) {
        boolean stores = (code.arraysWritten() & ~shared.arrays() & SharedState.arraysOf(Object.class)) != 0;
        for (Place place : code.written()) {
            stores |=
                    place.mayHoldObject() && (place.isField() ? !place.isStatic() : !shared.contains(place));
        }
        return stores && code.has(Flag.STORES_OBJECT) && code.has(Flag.MAKES_OBJECT);
    }
}
