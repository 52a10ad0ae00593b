package situ.internal.proxy;

import java.lang.ref.Reference;
import java.util.stream.BaseStream;
import situ.SituException;
import situ.internal.DeviceResults;
import situ.internal.Native;
import situ.internal.RawObjects;
import situ.internal.Session;
import situ.internal.Site;
import situ.internal.batch.Batch;

/**
 * What rewritten code calls when it meets a proxy, or is about to do what a queued call could notice. Each
 * int is the number of a {@link Site}. A call goes to the thread's {@link Batch}. A field is read or written
 * through the library's cache, under the lock of the proxy's handle, once the queued calls that could notice
 * have run.
 */
public final class Hooks {
    /** From {@link #callStatic}: the method is to run here. */
    public static final Object STAY = new Object();

    private Hooks() {}

    public static Object call(Object proxy, Handle handle, int site, Object[] arguments) {
        try {
            Object monitor = CallMonitors.of(site, proxy);
            if (monitor == null) {
                return Batch.current().call(Site.get(site), handle.device(), proxy, arguments);
            }
            return CallMonitors.holding(
                    monitor, () -> Batch.current().call(Site.get(site), handle.device(), proxy, arguments));
        } catch (SituException refusal) {
            throw DeviceResults.withCaller(refusal);
        }
    }

    /** For a method of the JDK, which may have a way round an argument that cannot cross. */
    public static Object callJdk(Object proxy, Handle handle, int site, Object[] arguments) {
        if (proxy instanceof BaseStream) {
            return HostStreams.call(new JdkCall(Site.get(site), proxy, handle, arguments));
        }
        if (arguments.length > 0 && HostViews.mayServe(Site.get(site), proxy, arguments[0])) {
            return HostViews.call(new JdkCall(Site.get(site), proxy, handle, arguments));
        }
        return call(proxy, handle, site, arguments);
    }

    public static long callPrimitive(Object proxy, Handle handle, int site, long a, long b, long c, long d) {
        try {
            Object monitor = CallMonitors.of(site, proxy);
            if (monitor == null) {
                return Batch.current().callPrimitive(
                        Site.get(site), handle.device(), proxy, handle.bits(), a, b, c, d);
            }
            return CallMonitors.holding(monitor,
                    ()
                            -> Batch.current().callPrimitive(
                                    Site.get(site), handle.device(), proxy, handle.bits(), a, b, c, d));
        } catch (SituException refusal) {
            throw DeviceResults.withCaller(refusal);
        } finally {
            Reference.reachabilityFence(proxy);
        }
    }

    /** For a static method with a proxy among its arguments. */
    public static Object callStatic(int id, Object[] arguments) {
        Site site = Site.get(id);
        int device = site.needsHost() ? -1 : Proxies.deviceFor(arguments);
        try {
            return device < 0 ? STAY : Batch.current().call(site, device, null, arguments);
        } catch (SituException | VirtualMachineError failure) {
            if (site.retreatsAfter(failure)) {
                return STAY;
            }
            throw failure;
        }
    }

    /**
     * Brings a field's value into the proxy, where the program's own instruction then reads it. That leaves
     * the instruction in place, and with it the JVM's messages about null.
     */
    public static void read(Object proxy, Handle handle, int id) {
        Site site = Site.get(id);
        long offset = site.fieldOffset();
        char kind = site.descriptor().charAt(0);
        if (!site.isConstantField()) {
            Batch.current().beforeRead(site);
        }
        synchronized (handle) {
            if (kind == 'L' || kind == '[') {
                Object value = Native.getReference(Session.id(), site.number(), handle.bits());
                RawObjects.put(proxy, offset, site.checked(value));
            } else {
                long bits = Native.getPrimitive(Session.id(), site.number(), handle.bits());
                RawObjects.putBits(proxy, offset, kind, bits);
            }
        }
    }

    /** The program's own store follows, which keeps the proxy alive until then. */
    public static void write(Handle handle, int site, long bits) {
        Batch.complete();
        synchronized (handle) {
            Native.setPrimitive(Session.id(), Site.get(site).number(), handle.bits(), bits);
        }
    }

    public static void write(Handle handle, int site, Object value) {
        Batch.complete();
        synchronized (handle) {
            try {
                Native.setReference(Session.id(), Site.get(site).number(), handle.bits(), value);
            } catch (SituException refusal) {
                throw DeviceResults.withCaller(refusal);
            }
        }
    }

    public static void beforeHostRun(int site) {
        if (Batch.isAnyWatching()) {
            Batch.current().beforeHostRun(Site.get(site));
        }
    }

    /**
     * A device sees a static field as it is when the queue runs, so calls that may read it must run first.
     */
    public static void beforeStaticWrite(int site) {
        if (Batch.isAnyOpen()) {
            Batch.current().beforeStaticWrite(Site.get(site));
        }
    }
}
