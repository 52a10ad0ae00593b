package situ.internal.batch;

import situ.internal.DeviceResults;
import situ.internal.Effects.Flag;
import situ.internal.Handling;
import situ.internal.Native;
import situ.internal.Session;
import situ.internal.Site;
import situ.internal.batch.Hazards.Ruling;

/**
 * How a thread makes its remote calls. Every call goes to the thread's {@link #current} batch, whose {@link
 * #slotFor} decides between making it at once and putting it in the library's queue. Outside any batch there
 * is no queue. This class queues the calls that return nothing, as Situ.batch does. Its subclasses also queue
 * calls with results, each of which goes to a <i>slot</i>, an index into an array of results.
 *
 * <p>The program must not see that a call has waited. So a call is made at once unless {@link Hazards} rules
 * that out, and unless no handler of the program waits for its exception. And the queue is run before
 * whatever could show it: a call that is made at once, a use of a remote field that may change, a write to a
 * static field that a queued call may read, a call on another device that uses the same shared state, an
 * inner batch, and the end of this one.
 *
 * <p>A queued call's exception thus belongs to the caller of the batch, but may arrive inside a later try:
 *
 * <pre>remote.fail(); try { remote.get(); } catch (RuntimeException notFromFail) {}</pre>
 *
 * <p>The batch keeps it, and unwinds the body with an error of its own. If even that would be caught, the
 * body goes on until it makes a call outside that try.
 */
public class Batch {
    /** Unwinds the program's code past its handlers. */
    static final class Abort extends Error {
        private static final long serialVersionUID = 1;

        Abort() {
            super(null, null, false, false);
        }
    }

    /** The method of this class whose frame lies under the body's. */
    static final String BODY_CALLER = "runBody";

    /** The method that Device.call runs. */
    public static final Site TASK =
            Site.register(null, "java/util/function/Supplier", "get", "()Ljava/lang/Object;");

    /** What becomes of one call. Any other value is the slot of a queued call's result. */
    static final int AT_ONCE = -2;

    /** Makes each call at once. */
    static final Batch NONE = new Batch(null);

    /** A batch may well wait for a few results. */
    private static final int MANY_UNQUEUED = 100;
    private static final ThreadLocal<Batch> CURRENT = new ThreadLocal<>();

    /** Batches of all threads. It is read without the lock: a thread cares only while it has one itself. */
    private static int open;

    /** Those of them that watch, likewise. */
    private static int watching;

    final Hazards hazards;

    private final Waiting waiting = new Waiting();

    /** Whether a call is in the queue on the grounds that the function's remote methods do not run here. */
    private boolean watches;

    /** Null until it matters. */
    private Boolean hasOtherThreads;

    /** The latest that was asked for, and its site. For the JDK's methods, it depends on the call too. */
    private Ruling ruling;
    private Site ruled;

    /** Of a queued call. */
    private Throwable failure;

    private int unqueued;

    /** The library's queue; 0 if there is none. */
    private long queue;

    Batch(Hazards hazards) {
        this.hazards = hazards;
    }

    public static void run(Runnable body) {
        new Batch(Hazards.of(body, "run", "()V")).within(null, null, body);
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

    public static boolean isAnyWatching() {
        return watching != 0;
    }

    private static synchronized void countWatching(int change) {
        watching += change;
    }

    private void watch(boolean wanted) {
        if (wanted != watches) {
            watches = wanted;
            countWatching(wanted ? 1 : -1);
        }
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
            runBody(body);
        } finally {
            CURRENT.set(outer);
            countOpen(-1);
            try {
                runQueue();
            } finally {
                Native.endBatch(queue);
                queue = 0;
                throwFailure();
            }
        }
    }

    private static void runBody(Runnable body) {
        body.run();
    }

    /** For a place where no handler of the program is in the way. */
    final void throwFailure() {
        if (failure != null) {
            throw DeviceResults.rethrow(failure);
        }
    }

    /** The name by which the program makes the call. */
    static String calledName(Site site) {
        return site == TASK ? "call" : site.name().equals("<init>") ? "create" : site.name();
    }

    /** Gives {@link #AT_ONCE}, {@link Native#NO_SLOT} or a slot. */
    int slotFor(Site site, Object receiver, Object[] arguments) {
        if (site.returnsVoid()) {
            return mayWait(site, receiver, arguments) && isUnhandled(site) ? Native.NO_SLOT : AT_ONCE;
        }
        if (!site.name().equals("<init>")) {
            explain(site
                    + " returns a value; call it from a void method of a remote object, or use Situ.map");
        }
        return AT_ONCE;
    }

    /** Whether nobody could notice that the call waits, unless it throws. */
    final boolean mayWait(Site site, Object receiver, Object[] arguments) {
        if (site != ruled || site.isOfJdk() || !hazards.isCurrent(ruling)) {
            ruling = hazards.rule(site, receiver, arguments);
            ruled = site;
        }
        if (ruling.obstacle() != null) {
            explain(ruling.obstacle());
            return false;
        }
        if (isHeard() && hazards.hostPart().has(Flag.SIGNALS)) {
            explain(site
                    + " is called among code that may signal to another thread, with an atomic, a lock or a volatile field");
            return false;
        }
        return true;
    }

    /** Whether the whole function may signal, and there is a thread to hear it. */
    private boolean isHeard() {
        if (ruling.maySignal() && hasOtherThreads == null) {
            hasOtherThreads = OtherThreads.exist();
        }
        return ruling.maySignal() && hasOtherThreads;
    }

    /** For the call that has just passed {@link #mayWait}. */
    final boolean isUnhandled(Site site) {
        if (!ruling.mayBeHandled() || Handlers.onStack() == Handling.NOTHING) {
            return true;
        }
        explain(site + " is called inside a try or a synchronized block; move that into the remote method,"
                + " or around all the calls");
        return false;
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

    public final void beforeHostRun(Site method) {
        if (watches && hazards.isRemote(method)) {
            explain(method + " also runs on the host, where it may use what a queued call uses");
            flush();
        }
    }

    /** The field is a remote object's. */
    public void beforeRead(Site field) {
        flush();
        if (queue != 0 && field.descriptor().charAt(0) == '[') {
            hazards.noteFetchedArray(field.place());
        }
    }

    public final void beforeStaticWrite(Site field) {
        if (waiting.mayReadStatic(field.name())) {
            flush();
        }
    }

    /** A queued call gives a zero of its result's type. */
    public Object call(Site site, int device, Object receiver, Object[] arguments) {
        int member = site.number();
        int slot = queue == 0 || failure != null ? AT_ONCE : slotFor(site, receiver, arguments);
        if (slot == AT_ONCE) {
            flush();
            return site.checked(Native.invoke(Session.id(), device, member, receiver, arguments));
        }
        boolean followsWriter = admit(site, device);
        boolean onlyReads = onlyReads() || site.takesArray() && ruling.callee().firstEffect() == null;
        int written = 0;
        try {
            written =
                    Native.queue(queue, slot, device, member, receiver, arguments, onlyReads, followsWriter);
        } catch (Throwable cause) {
            fail(cause);
        }
        avoidHazards(site, device, receiver, arguments, slot, written);
        return box(site, 0);
    }

    public long callPrimitive(
            Site site, int device, Object proxy, long handle, long a, long b, long c, long d) {
        int member = site.number();
        int slot = queue == 0 || failure != null ? AT_ONCE : slotFor(site, proxy, null);
        if (slot == AT_ONCE) {
            flush();
            return Native.invokePrimitive(Session.id(), member, handle, a, b, c, d);
        }
        admit(site, device);
        try {
            Native.queuePrimitive(queue, slot, member, handle, a, b, c, d);
        } catch (Throwable cause) {
            fail(cause);
        }
        return 0;
    }

    /**
     * Only queueing shows which arrays a call writes or keeps, and one that it keeps is shared from then on.
     */
    private void avoidHazards(
            Site site, int device, Object receiver, Object[] arguments, int slot, int written) {
        if (written == Native.NOT_QUEUED) {
            explain(site + " has too many arguments, or is given an array that an earlier call may write");
            return;
        }
        if (onlyReads()) {
            return;
        }
        Ruling now = hazards.isCurrent(ruling) ? ruling : hazards.rule(site, receiver, arguments);
        String reason = now.obstacle() != null
                ? now.obstacle()
                : hazards.reasonToRun(site, now, slot != Native.NO_SLOT, written);
        if (reason != null) {
            explain(reason);
            flush();
            return;
        }
        int lent = written & ~Native.SHARES_ARGUMENT;
        waiting.add(now, device);
        waiting.addLentArrays(lent);
        watch(watches || now.restsOnHostPart() || lent != 0
                || written != lent && hazards.mayChangeArguments(now));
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

    /** Before a call is queued. True if it follows one that may write shared state. */
    private boolean admit(Site site, int device) {
        if (onlyReads()) {
            return false;
        }
        String reason = waiting.reasonToRunBefore(site, ruling, device);
        if (reason != null) {
            explain(reason);
            flush();
        }
        boolean followsWriter = waiting.hasWriter();
        waiting.add(ruling, device);
        watch(watches || ruling.restsOnHostPart() || isHeard());
        return followsWriter;
    }

    private void flush() {
        if (queue != 0) {
            runQueue();
            if (failure != null) {
                fail(failure);
            }
        }
    }

    /** What is still in the queue came before any failure so far. */
    private void runQueue() {
        waiting.clear();
        watch(false);
        try {
            Native.flush(queue);
        } catch (Throwable cause) {
            failure = cause;
        }
    }

    /** It returns only if the program would catch whatever it threw. */
    private void fail(Throwable cause) {
        failure = cause;
        if (Handlers.onStack() != Handling.ERRORS) {
            throw new Abort();
        }
    }
}
