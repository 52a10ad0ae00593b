package situ.internal.proxy;

import situ.internal.Site;

/**
 * The guards of a class that was loaded already, and so can gain no helper methods. They take any object, and
 * lead into {@link Hooks} with a proxy.
 */
public final class LateHooks {
    private LateHooks() {}

    /** A record's equals asks this of any object that it is given. */
    public static void read(Object any, int site) {
        Handle handle = Proxies.handleOf(any);
        if (handle != null && Site.get(site).owner().isInstance(any)) {
            Hooks.read(any, handle, site);
        }
    }

    public static void write(Object any, long bits, int site) {
        Handle handle = Proxies.handleOf(any);
        if (handle != null) {
            Hooks.write(handle, site, bits);
        }
    }

    public static void write(Object any, Object value, int site) {
        Handle handle = Proxies.handleOf(any);
        if (handle != null) {
            Hooks.write(handle, site, value);
        }
    }

    /** Starts a method that has no room for guards. */
    public static void enterUnguarded() {
        Proxies.forbid();
    }

    public static Object callStatic(int site, Object[] arguments) {
        for (Object argument : arguments) {
            if (Proxies.handleOf(argument) != null) {
                return Hooks.callStatic(site, arguments);
            }
        }
        return Hooks.STAY;
    }
}
