package situ.internal.proxy;

import java.lang.ref.Reference;
import situ.internal.RawObjects;
import situ.internal.Site;

/**
 * What the guards of {@link JdkGuards} call. They never fill the fields of a proxy, so a field that is not
 * empty shows at once that its object is none. An instruction on a proxy's field gets a <i>stand-in</i>
 * instead: a new, empty object of the same class.
 */
public final class JdkHooks {
    private JdkHooks() {}

    /** Cheaper than {@link Proxies#handleOf}, since every thread of the JVM may come by. */
    public static boolean isProxy(Object any) {
        return any != null && (any.getClass().isSynthetic() || Proxies.areAnyInTable())
                && Proxies.handleOf(any) != null;
    }

    /** Gives the object whose field is to be read. */
    public static Object read(Object any, int site) {
        return isProxy(any) ? standInWith(any, Site.get(site)) : any;
    }

    /** Gives the object whose field is to be written. */
    public static Object write(Object any, long bits, int site) {
        if (!isProxy(any)) {
            return any;
        }
        Hooks.write(Proxies.handleOf(any), site, bits);
        return standIn(any);
    }

    public static Object write(Object any, Object value, int site) {
        if (!isProxy(any)) {
            return any;
        }
        Hooks.write(Proxies.handleOf(any), site, value);
        return standIn(any);
    }

    static Object standIn(Object proxy) {
        return RawObjects.allocate(Proxies.remoteClass(proxy.getClass()));
    }

    /** A stand-in that has the remote value of one field. */
    static Object standInWith(Object proxy, Site field) {
        Object standIn = standIn(proxy);
        Hooks.read(standIn, Proxies.handleOf(proxy), field.id());
        Reference.reachabilityFence(proxy);
        return standIn;
    }
}
