package situ;

import java.util.Locale;
import java.util.StringJoiner;

/** The counters of a run at one moment, or the difference of two moments. */
public final class Stats {
    /** In the order of src/base/counters.h. */
    private enum Counter {
        CALLS,
        LAUNCHES,
        BYTES_TO_DEVICE,
        BYTES_FROM_DEVICE,
        MESSAGES,
        ROUND_TRIPS,
        INSTRUCTIONS,
        DMA_COUNT,
        DMA_BYTES,
        CYCLES,
        CACHE_HITS,
        CACHE_MISSES,
        OFFLOADED_NESTS,
        SIMULATED_COMPUTE_NANOS,
        SIMULATED_TRANSFER_NANOS,
        SIMULATED_LAUNCH_NANOS
    }

    private final long[] values;

    Stats(long[] values) {
        this.values = values;
    }

    /** What was counted since the earlier moment. */
    public Stats minus(Stats earlier) {
        long[] differences = new long[values.length];
        for (int i = 0; i < values.length; i++) {
            differences[i] = values[i] - earlier.values[i];
        }
        return new Stats(differences);
    }

    /** Remote calls made. */
    public long calls() {
        return get(Counter.CALLS);
    }

    /** Times that devices were started; a parallel start counts once. */
    public long launches() {
        return get(Counter.LAUNCHES);
    }

    /** Bytes sent to devices, padding included. */
    public long bytesToDevice() {
        return get(Counter.BYTES_TO_DEVICE);
    }

    /** Bytes read from devices, padding included. */
    public long bytesFromDevice() {
        return get(Counter.BYTES_FROM_DEVICE);
    }

    /** Transfers between the host and devices, either way. */
    public long messages() {
        return get(Counter.MESSAGES);
    }

    /** Times that the host has waited for nodes to reply. Requests that are under way together count once. */
    public long roundTrips() {
        return get(Counter.ROUND_TRIPS);
    }

    /** Instructions, summed over the simulated DPUs. */
    public long instructions() {
        return get(Counter.INSTRUCTIONS);
    }

    /** DMA transfers, summed over the simulated DPUs. */
    public long dmaCount() {
        return get(Counter.DMA_COUNT);
    }

    /** Bytes moved by DMA, summed over the simulated DPUs. */
    public long dmaBytes() {
        return get(Counter.DMA_BYTES);
    }

    /** For each launch the cycles of the slowest simulated DPU, summed. */
    public long cycles() {
        return get(Counter.CYCLES);
    }

    /** Accesses that the software cache served. */
    public long cacheHits() {
        return get(Counter.CACHE_HITS);
    }

    /** Accesses that the software cache had to fetch for. */
    public long cacheMisses() {
        return get(Counter.CACHE_MISSES);
    }

    /** Executions of loop nests that were sent to devices. */
    public long offloadedNests() {
        return get(Counter.OFFLOADED_NESTS);
    }

    /** The time that the cycles take at the DPUs' clock rate. */
    public long simulatedComputeNanos() {
        return get(Counter.SIMULATED_COMPUTE_NANOS);
    }

    /** The modelled time of the transfers. */
    public long simulatedTransferNanos() {
        return get(Counter.SIMULATED_TRANSFER_NANOS);
    }

    /** The modelled time of starting the DPUs. */
    public long simulatedLaunchNanos() {
        return get(Counter.SIMULATED_LAUNCH_NANOS);
    }

    /** Compute, transfer and launch time together. */
    public long simulatedNanos() {
        return simulatedComputeNanos() + simulatedTransferNanos() + simulatedLaunchNanos();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "Stats[", "]");
        for (Counter counter : Counter.values()) {
            text.add(counter.name().toLowerCase(Locale.ROOT) + "=" + get(counter));
        }
        return text.toString();
    }

    private long get(Counter counter) {
        return values[counter.ordinal()];
    }
}
