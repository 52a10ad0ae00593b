package situ;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import situ.internal.Native;
import situ.internal.Session;
import situ.internal.array.OpenArrays;
import situ.internal.batch.Batch;
import situ.internal.batch.MapLoop;
import situ.internal.batch.Mapping;
import situ.internal.proxy.Handle;
import situ.internal.proxy.Proxies;
import situ.internal.proxy.RemoteDevice;

/** The way into Situ. Any thread may call these methods. */
public final class Situ {
    private Situ() {}

    /** The devices of this run, which are opened on first use. */
    public static List<Device> devices() {
        return RemoteDevice.all();
    }

    /** Where an object lives; empty for an object of the host. */
    public static Optional<Device> deviceOf(Object object) {
        Handle handle = Proxies.handleOf(object);
        return handle == null ? Optional.empty() : Optional.of(devices().get(handle.device()));
    }

    /**
     * Copies a remote object and all that it reaches to the host. Any other object is given back as it is.
     */
    @SuppressWarnings("unchecked")
    public static <T> T fetch(T remote) {
        Handle handle = Proxies.handleOf(remote);
        if (handle == null) {
            return remote;
        }
        Batch.complete();
        return (T) Native.fetch(Session.id(), handle.bits());
    }

    /** The results of applying the function to each input in turn, with its remote calls batched. */
    public static int[] map(int[] inputs, IntUnaryOperator function) {
        int[] results = new int[inputs.length];
        Mapping.run(new MapLoop.OfInts(inputs, Objects.requireNonNull(function), results));
        return results;
    }

    /** The results of applying the function to each input in turn, with its remote calls batched. */
    @SuppressWarnings("unchecked")
    public static <A, B> List<B> map(List<A> inputs, Function<A, B> function) {
        Object[] values = inputs.toArray();
        Object[] results = new Object[values.length];
        Mapping.run(new MapLoop.OfObjects(
                values, (Function<Object, ?>) Objects.requireNonNull(function), results));
        return (List<B>) new ArrayList<>(Arrays.asList(results));
    }

    /**
     * Runs the body and queues the remote calls in it that return nothing. All are done when this returns.
     */
    public static void batch(Runnable body) {
        Batch.run(body);
    }

    /** Completes the calls and writes that this thread has pending. */
    public static void fence() {
        Batch.complete();
        Native.fence(Session.id());
        OpenArrays.fence();
    }

    /** The counters of the run so far. */
    public static Stats stats() {
        OpenArrays.updateCounters();
        return new Stats(Native.counters(Session.id()));
    }
}
