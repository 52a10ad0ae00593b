package situ.device;

import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * The loops by which workers feed a range into a stream's pipeline, for situ.internal.loop.Ranges.
 */
final class Pipelines {
    private Pipelines() {}

    static void ints(long next, long end, IntConsumer sink) {
        for (; next < end; next++) {
            sink.accept((int) next);
        }
    }

    static void longs(long next, long end, LongConsumer sink) {
        for (; next < end; next++) {
            sink.accept(next);
        }
    }

    static void intsWhileWanted(long next, long end, IntConsumer sink) {
        for (; next < end && !OfSink.cancellationRequested(sink); next++) {
            sink.accept((int) next);
        }
    }

    static void longsWhileWanted(long next, long end, LongConsumer sink) {
        for (; next < end && !OfSink.cancellationRequested(sink); next++) {
            sink.accept(next);
        }
    }

    static void intsInParts(int next, int end, Object[] parts) {
        for (; next < end; next++) {
            Object[] part = (Object[]) parts[next];
            ints(((long[]) part[0])[0], ((long[]) part[0])[1], (IntConsumer) part[1]);
        }
    }

    static void longsInParts(int next, int end, Object[] parts) {
        for (; next < end; next++) {
            Object[] part = (Object[]) parts[next];
            longs(((long[]) part[0])[0], ((long[]) part[0])[1], (LongConsumer) part[1]);
        }
    }

    static final class OfSink {
        static native boolean cancellationRequested(Object sink);
    }

    static final class OfRanges {
        static LongStream positions(long length) {
            return LongStream.range(0, length);
        }
    }
}
