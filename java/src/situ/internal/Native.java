package situ.internal;

/**
 * The entry points of libsitu.so, which the caller loads first. All are thread-safe, but a batch belongs to
 * one thread at a time.
 *
 * <p>A <i>handle</i> names a remote object, and is never 0: from the top, its class (16 bits), its device
 * (16) and its reference (32). The library keeps one proxy for each handle, weakly. The object lives while
 * its proxy does, so a caller that passes a handle keeps the proxy reachable until the method returns.
 *
 * <p><i>Bits</i> are a primitive in a long: integers sign-extended, char and boolean zero-extended, float and
 * double as their raw bits.
 *
 * <p>A device's exception is thrown as itself, checked or not. Situ's own failures are {@code
 * situ.SituException(String)}.
 *
 * <p>The library calls these static methods of {@code Proxies}, whatever their access:
 *
 * <ul>
 *   <li>{@code long handle(Object any)}: the handle of a proxy, or 0 for any other object;
 *   <li>{@code Object create(Class<?> type, long handle)}: a new proxy for an instance of exactly that class.
 * </ul>
 */
public final class Native {
    /** In place of a slot: the result of the queued call is dropped. */
    public static final int NO_SLOT = -1;

    /** The queue was run, and then the call: it has too many arguments, or one that a queued call writes. */
    public static final int NOT_QUEUED = -1;

    /** A bit that is no kind of array: an array argument is shared, and not lent. */
    public static final int SHARES_ARGUMENT = 1;

    /** As in src/runtime/arrays/files/process_exit.h. */
    public enum ExitEvent { COMPLETED, LOSS }

    private Native() {}

    /**
     * Opens the devices and gives the session. Each option is "key=value", with a key of
     * src/base/option_table.h.
     */
    public static native long open(String[] options);

    /** Writes the stats file and the summary. The session stays valid, since other threads may still run. */
    public static native void finish(long session);

    /** Takes the ordinal of an {@link ExitEvent}, which bears on created files and on the exit status. */
    public static native void noteExit(int event);

    /** The number of devices. */
    public static native int deviceCount(long session);

    /** Waits until no thread is using the device. */
    static native void awaitIdle(long session, int device);

    /** The counters so far, in the order of src/base/counters.h. */
    public static native long[] counters(long session);

    /** The real time that threads have waited for devices to stop, so that a benchmark can leave it out. */
    public static native long launchNanos(long session);

    /**
     * Numbers a method or a constructor ("&lt;init&gt;") of the class or of an ancestor; never 0. A call is
     * dispatched on the class of its receiver.
     */
    public static native int member(long session, Class<?> type, String name, String descriptor);

    /**
     * Calls a member on a device and gives its result, boxed if primitive; a constructor gives the new proxy.
     * The receiver is a proxy, a value that crosses (such as a lambda), or null for a static method or a
     * constructor. Primitive arguments come in the box of exactly their parameter's type.
     */
    public static native Object invoke(
            long session, int device, int member, Object receiver, Object[] arguments);

    /**
     * The same without boxes, for an instance method with at most four parameters, all primitive, whose
     * result is primitive or void. Arguments and result are bits.
     */
    public static native long invokePrimitive(
            long session, int member, long receiver, long a, long b, long c, long d);

    /** The device of the proxies among the arguments, if all the others can cross to it; else -1. */
    public static native int deviceFor(long session, Object[] arguments);

    /** Numbers an instance field of the class or of an ancestor; never 0. */
    public static native int field(long session, Class<?> type, String name, String descriptor);

    /** Reads a primitive field of a remote object, as bits. */
    public static native long getPrimitive(long session, int field, long handle);

    /** Reads a reference field of a remote object. */
    public static native Object getReference(long session, int field, long handle);

    /** Writes a primitive field of a remote object. */
    public static native void setPrimitive(long session, int field, long handle, long bits);

    /** Writes a reference field of a remote object. */
    public static native void setReference(long session, int field, long handle, Object value);

    /** Completes the pending writes of fields. */
    public static native void fence(long session);

    /** Copies a graph to a device and gives the proxy of its root. */
    public static native Object copyOf(long session, int device, Object graph);

    /** Copies the graph of a remote object to the host. */
    public static native Object fetch(long session, long handle);

    /**
     * As {@link #fetch}. The two parts become a Numbering of the copies, and an int[] of their references.
     */
    public static native Object fetchParts(long session, long handle, Object[] parts);

    /** Keeps an object alive until its list is freed. A list serves one device, and 0 starts one. */
    public static native long pin(long session, long list, long handle);

    public static native void unpin(long session, long list);

    /**
     * Opens a queue of calls. A primitive result goes to its slot of {@code primitives} (an int[], or a
     * long[] of bits); any other, and a boxed primitive if {@code primitives} is null, to its slot of {@code
     * references}. Either array may be null. Results are certain to be there only after {@link #flush}.
     */
    public static native long beginBatch(long session, Object primitives, Object[] references);

    /**
     * Queues what {@link #invoke} does, and gives the kinds of the host's arrays that the call may write
     * (as in {@link Effects}) and {@link #SHARES_ARGUMENT}, or {@link #NOT_QUEUED}. A full queue is run at
     * once, so this may throw what {@link #flush} does.
     *
     * @param followsWriter whether a call in the queue may write shared state
     */
    public static native int queue(long batch, int slot, int device, int member, Object receiver,
            Object[] arguments, boolean onlyReads, boolean followsWriter);

    /** Queues what {@link #invokePrimitive} does. */
    public static native void queuePrimitive(
            long batch, int slot, int member, long receiver, long a, long b, long c, long d);

    /**
     * Runs the queued calls, in order on each device, all devices in parallel. The caller does so before any
     * other use of a device by this thread. If calls fail, the one queued first is thrown, and the calls
     * after a failed one on its device are dropped.
     */
    public static native void flush(long batch);

    /** Frees the batch, and drops calls that are still queued. */
    public static native void endBatch(long batch);
}
