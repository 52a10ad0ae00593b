package situ.internal.batch;

import java.util.HashSet;
import java.util.Set;
import situ.internal.DeviceResults;
import situ.internal.Native;
import situ.internal.Session;
import situ.internal.Site;

/**
 * How a thread makes its remote calls. Every call goes to the thread's {@link #current} batch, whose {@link
 * #slotFor} decides between making it at once and putting it in the library's queue. Outside any batch there
 * is no queue. This class queues the calls that return nothing, as Situ.batch does. Its subclasses also queue
 * calls with results, each of which goes to a <i>slot</i>, an index into an array of results.
 *
 * <p>The program must not see that a call has waited. So the queue is run before whatever could show it: a
 * call that is made at once, a use of a remote field that may change, a write to a static field that a queued
 * call may read, a use of an array that {@link ArrayHazards} cannot rule out, an inner batch, and the end of
 * this one. A queued call's exception is thrown there.
 */
public class Batch {
    /** The method that Device.call runs. */
    public static final Site TASK =
            Site.register(null, "java/util/function/Supplier", "get", "()Ljava/lang/Object;");

    /** What becomes of one call. Any other value is the slot of a queued call's result. */
    static final int AT_ONCE = -2;

    /** A batch may well wait for a few results. */
    private static final int MANY_UNQUEUED = 100;
    private static final Batch NONE = new Batch(null);
    private static final ThreadLocal<Batch> CURRENT = new ThreadLocal<>();

    /** Batches of all threads. It is read without the lock: a thread cares only while it has one itself. */
    private static int open;

    /** The methods that have calls in the queue. */
    private final Set<Site> queued = new HashSet<>();
    private Site lastQueued;
    private int unqueued;

    /** The library's queue; 0 if there is none. */
    private long queue;

    /** Null if nothing is queued, or only calls that read. */
    private final ArrayHazards hazards;

    /** The methods of the queued calls that may write arrays of the host. */
    private final Set<Site> writers = new HashSet<>();

    Batch(ArrayHazards hazards) {
        this.hazards = hazards;
    }

    public static void run(Runnable body) {
        new Batch(ArrayHazards.of(body, "run", "()V")).within(null, null, body);
    }

    /** Runs the calls that this thread has queued. */
    public static void complete() {
        current().flush();
    }

    public static boolean isAnyOpen() {
        return open != 0;
    }

    private static synchronized void countOpen(int change) {
        open += change;
    }

    public static Batch current() {
        Batch batch = CURRENT.get();
        return batch == null ? NONE : batch;
    }

    /**
     * Runs the body with this as the thread's batch, then the calls that are left. These came before an
     * exception of the body, so their own exception takes its place. Results go where Native.beginBatch says.
     */
    final void within(Object primitives, Object[] references, Runnable body) {
        Batch outer = current();
        outer.flush();
        queue = Native.beginBatch(Session.id(), primitives, references);
        CURRENT.set(this);
        countOpen(1);
        try {
            body.run();
        } finally {
            CURRENT.set(outer);
            countOpen(-1);
            try {
                flush();
            } finally {
                Native.endBatch(queue);
                queue = 0;
            }
        }
    }

    /** Gives {@link #AT_ONCE}, {@link Native#NO_SLOT} or a slot. */
    int slotFor(Site site) {
        if (queue == 0) {
            return AT_ONCE;
        }
        if (site.returnsVoid()) {
            return Native.NO_SLOT;
        }
        if (!site.name().equals("<init>")) {
            explain(site
                    + " returns a value; call it from a void method of a remote object, or use Situ.map");
        }
        return AT_ONCE;
    }

    /** Hears why a call could not wait in the queue. */
    void explain(String reason) {
        if (++unqueued == MANY_UNQUEUED) {
            Session.warnOnce("Situ.batch at " + DeviceResults.callerOfSitu()
                    + " makes remote calls one at a time: " + reason);
        }
    }

    /** Whether the function is known to write nothing, here or on a device. */
    boolean onlyReads() {
        return false;
    }

    public final void beforeArrayUse(Site method) {
        for (Site writer : writers) {
            if (writer.name().equals(method.name()) && writer.descriptor().equals(method.descriptor())) {
                explain(method + " may write an array that it is given, and also runs on the host");
                flush();
                return;
            }
        }
    }

    /** Called with what the library throws for a queued call. */
    void failed(Throwable failure) {}

    public void beforeRead(Site field) {
        flush();
    }

    public final void beforeStaticArrayWrite() {
        for (Site method : queued) {
            if (method.effects().staticArraysRead() != 0) {
                explain(method
                        + " reads an array in a static field that is not final, and the host writes one");
                flush();
                return;
            }
        }
    }

    public final void beforeStaticWrite(Site field) {
        for (Site method : queued) {
            if (method.effects().mayReadStatic(field.name())) {
                flush();
                return;
            }
        }
    }

    /** A queued call gives a zero of its result's type. */
    public Object call(Site site, int device, Object receiver, Object[] arguments) {
        int member = site.number();
        int slot = slotFor(site);
        if (slot == AT_ONCE) {
            flush();
            return site.checked(Native.invoke(Session.id(), device, member, receiver, arguments));
        }
        noteQueued(site);
        boolean onlyReads = onlyReads() || site.takesArray() && site.effects().firstEffect() == null;
        int written;
        try {
            written = Native.queue(queue, slot, device, member, receiver, arguments, onlyReads);
        } catch (Throwable failure) {
            failed(failure);
            throw failure;
        }
        avoidHazards(site, slot, written);
        return box(site, 0);
    }

    public long callPrimitive(Site site, Object proxy, long handle, long a, long b, long c, long d) {
        int member = site.number();
        int slot = slotFor(site);
        if (slot == AT_ONCE) {
            flush();
            return Native.invokePrimitive(Session.id(), member, handle, a, b, c, d);
        }
        noteQueued(site);
        try {
            Native.queuePrimitive(queue, slot, member, handle, a, b, c, d);
        } catch (Throwable failure) {
            failed(failure);
            throw failure;
        }
        avoidHazards(site, slot, 0);
        return 0;
    }

    private void avoidHazards(Site site, int slot, int written) {
        if (written == Native.NOT_QUEUED) {
            explain(site + " has too many arguments, or is given an array that an earlier call may write");
            return;
        }
        String reason = onlyReads() ? null : hazards.reasonToRun(site, slot != Native.NO_SLOT, written);
        if (reason != null) {
            explain(reason);
            flush();
        } else if (written != 0) {
            writers.add(site);
        }
    }

    /** The box of a primitive result, from its bits; null if the site has no such result. */
    static Object box(Site site, long bits) {
        String descriptor = site.descriptor();
        return switch (descriptor.charAt(descriptor.indexOf(')') + 1)) {
            case 'Z' -> bits != 0;
            case 'B' -> (byte) bits;
            case 'C' -> (char) bits;
            case 'S' -> (short) bits;
            case 'I' -> (int) bits;
            case 'J' -> bits;
            case 'F' -> Float.intBitsToFloat((int) bits);
            case 'D' -> Double.longBitsToDouble(bits);
            default -> null;
        };
    }

    private void noteQueued(Site site) {
        if (site != lastQueued) {
            queued.add(site);
            lastQueued = site;
        }
    }

    private void flush() {
        if (queue == 0) {
            return;
        }
        queued.clear();
        writers.clear();
        lastQueued = null;
        try {
            Native.flush(queue);
        } catch (Throwable failure) {
            failed(failure);
            throw failure;
        }
    }
}
