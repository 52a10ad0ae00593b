package situ.internal;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Passes a device's notify on to the threads that wait on the host.
 *
 * <p>The calling thread owns the device, so it must not wait for the monitor: the monitor's owner may be
 * about to read a remote field. If it does not have the monitor already, another thread notifies, once the
 * call is over and its writes can be seen. By then there may be new waiters, so that thread wakes them all.
 * Java allows such spurious wake-ups.
 */
final class Monitors {
    private static final Executor NOTIFIERS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(null, work, "situ-notify", 0, false);
        thread.setDaemon(true);
        return thread;
    });

    /** The monitors that a notifier has yet to enter, with the devices that have asked for it. */
    private static final Map<Object, Set<Integer>> PENDING = new IdentityHashMap<>();

    private Monitors() {}

    /** The library calls this. */
    static void wake(Object monitor, boolean wakesAll, int device, boolean isSynchronizedOnDevice) {
        if (isSynchronizedOnDevice && !Thread.holdsLock(monitor)) {
            if (addPending(monitor, device)) {
                NOTIFIERS.execute(() -> wakeLater(monitor));
            }
        } else if (wakesAll) {
            monitor.notifyAll();
        } else {
            monitor.notify();
        }
    }

    /** False if a notifier is on its way already. */
    private static synchronized boolean addPending(Object monitor, int device) {
        boolean isFirst = !PENDING.containsKey(monitor);
        PENDING.computeIfAbsent(monitor, key -> new HashSet<>()).add(device);
        return isFirst;
    }

    private static synchronized Set<Integer> takePending(Object monitor) {
        return PENDING.remove(monitor);
    }

    private static void wakeLater(Object monitor) {
        Set<Integer> devices;
        synchronized (monitor) { // However long another thread holds it, only one notifier waits.
            devices = takePending(monitor);
        }
        devices.forEach(device -> Native.awaitIdle(Session.id(), device));
        synchronized (monitor) {
            monitor.notifyAll();
        }
    }
}
