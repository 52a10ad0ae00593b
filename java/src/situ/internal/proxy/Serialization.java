package situ.internal.proxy;

import java.io.ObjectOutputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import situ.internal.DeviceResults;
import situ.internal.Native;
import situ.internal.Session;
import situ.internal.batch.Batch;

/**
 * What one ObjectOutputStream has written of remote objects. In place of a proxy it writes a fetched copy.
 * Two fetches may reach the same remote object, so each copy is known by the <i>address</i> of its original,
 * and the stream only ever sees the first copy for an address. That keeps sharing and cycles. The originals
 * are pinned, so that no other object takes such an address while the stream remembers it.
 */
public final class Serialization {
    /** Only the streams that have met a proxy. */
    private static final Map<ObjectOutputStream, Serialization> STREAMS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private static volatile Cleaner cleaner;

    /** A fetched graph that the stream started to write at this depth. */
    private record Fetch(int depth, Map<Object, Long> addresses) {}

    private record Watched(int depth, Unchanged fields) {}

    /** The library's lists, by device. */
    private record Pins(Map<Integer, Long> lists) implements Runnable {
        synchronized void add(long address) {
            int device = new Handle(address).device();
            lists.put(device, Native.pin(Session.id(), lists.getOrDefault(device, 0L), address));
        }

        @Override
        public synchronized void run() {
            for (long list : lists.values()) {
                Native.unpin(Session.id(), list);
            }
        }
    }

    private final Map<Long, Object> written = new HashMap<>();
    private final Deque<Fetch> fetches = new ArrayDeque<>();
    /** The copies that are being written. */
    private final Deque<Watched> watched = new ArrayDeque<>();
    private final Pins pins = new Pins(new HashMap<>());
    private final Cleaner.Cleanable unpinning = startCleaner().register(this, pins);

    private Serialization() {}

    /** Gives what the stream is to write for an object, inside as many others as the depth says. */
    public static Object toWrite(Object any, ObjectOutputStream stream, int depth, boolean isUnshared) {
        Serialization state = of(stream);
        while (state != null && !state.fetches.isEmpty() && state.fetches.peek().depth >= depth) {
            state.fetches.pop();
        }
        return toWrite(any, state, stream, depth, isUnshared);
    }

    /** The same for what replaces the object that the stream has just entered. */
    public static Object toWriteInstead(
            Object any, ObjectOutputStream stream, int depth, boolean isUnshared) {
        return toWrite(any, of(stream), stream, depth - 1, isUnshared);
    }

    private static Serialization of(ObjectOutputStream stream) {
        return cleaner == null ? null : STREAMS.get(stream);
    }

    private static Object toWrite(
            Object any, Serialization known, ObjectOutputStream stream, int depth, boolean isUnshared) {
        Handle handle = Proxies.handleOf(any);
        Serialization state = known;
        if (state == null && handle != null) {
            state = new Serialization();
            STREAMS.put(stream, state);
        }
        try {
            return state == null ? any : state.replace(any, handle, depth, isUnshared);
        } finally {
            Reference.reachabilityFence(any);
        }
    }

    /** The stream has written an object that it entered at this depth. */
    public static void written(ObjectOutputStream stream, int depth) {
        Serialization state = of(stream);
        while (state != null && !state.watched.isEmpty() && state.watched.peek().depth >= depth) {
            state.watched.pop().fields.require();
        }
    }

    /** The stream forgets what it has written. */
    public static void clear(ObjectOutputStream stream) {
        Serialization state = cleaner == null ? null : STREAMS.remove(stream);
        if (state != null) {
            state.unpinning.clean();
        }
    }

    private static synchronized Cleaner startCleaner() {
        if (cleaner == null) {
            cleaner = Cleaner.create();
        }
        return cleaner;
    }

    private Object replace(Object any, Handle handle, int depth, boolean isUnshared) {
        Long address = handle != null ? (Long) handle.address() : addressOf(any);
        if (address == null) {
            return any;
        }
        if (!isUnshared && written.containsKey(address)) {
            return written.get(address);
        }
        Object copy = handle != null ? fetch(handle, depth) : any;
        if (!isUnshared) {
            pins.add(address);
            written.put(address, copy);
        }
        Unchanged fields = Unchanged.of(copy);
        if (fields != null) {
            watched.push(new Watched(depth, fields));
        }
        return copy;
    }

    private Long addressOf(Object copy) {
        for (Fetch fetch : fetches) {
            Long address = fetch.addresses.get(copy);
            if (address != null) {
                return address;
            }
        }
        return null;
    }

    private Object fetch(Handle handle, int depth) {
        Batch.complete();
        Object[] parts = new Object[2];
        Object root = Native.fetchParts(Session.id(), handle.bits(), parts);
        Map<Object, Long> addresses = new IdentityHashMap<>();
        List<Object> copies = DeviceResults.copies(parts[0]);
        for (int i = 0; i < copies.size(); i++) {
            addresses.put(copies.get(i), handle.addressOf(((int[]) parts[1])[i]));
        }
        fetches.push(new Fetch(depth, addresses));
        return root;
    }
}
