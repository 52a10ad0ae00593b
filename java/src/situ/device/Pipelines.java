package situ.device;

import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * The loops by which workers feed a range into a stream's pipeline, for situ.internal.loop.Ranges. All have
 * the same locals.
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

    static final class OfSink {
        static native boolean cancellationRequested(Object sink);
    }

    static final class OfRanges {
        static LongStream positions(long length) {
            return LongStream.range(0, length);
        }
    }
}
