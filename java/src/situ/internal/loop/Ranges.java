package situ.internal.loop;

import java.util.Comparator;
import java.util.Spliterator;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/**
 * What the agent calls in place of IntStream.range and its kin. The JDK builds the pipeline as ever, and at
 * last asks the source to feed its numbers into a chain of sinks. That is a loop, and the sinks are ordinary
 * objects, so it is offered like any other. A range splits just as the JDK's does, so a parallel stream adds
 * in the same order. For a parallel forEach it stays whole, and workers or the host's threads share it out.
 */
public final class Ranges {
    private Ranges() {}

    public static IntStream range(int first, int end, int site) {
        return first < end ? StreamSupport.intStream(new OfInts(first, end, StreamSite.get(site)), false)
                           : IntStream.range(first, end);
    }

    public static IntStream rangeClosed(int first, int last, int site) {
        return last < Integer.MAX_VALUE ? range(first, last + 1, site) : IntStream.rangeClosed(first, last);
    }

    public static LongStream range(long first, long end, int site) {
        return longs(first, end, StreamSite.get(site));
    }

    public static LongStream rangeClosed(long first, long last, int site) {
        return last < Long.MAX_VALUE ? range(first, last + 1, site) : LongStream.rangeClosed(first, last);
    }

    /** For a resident array's stream. */
    public static LongStream positions(long length) {
        return longs(0, length, StreamSite.ofCaller());
    }

    private static LongStream longs(long first, long end, StreamSite site) {
        return first < end && end - first > 0 ? StreamSupport.longStream(new OfLongs(first, end, site), false)
                                              : LongStream.range(first, end);
    }

    private abstract static class Range {
        final StreamSite site;
        final long end;
        long next;

        /** Null unless it has been split, or is the result of that. */
        StreamParts parts;

        private boolean isForAllThreads;

        /** Null until the first step. */
        private Boolean mayRunAhead;

        Range(long next, long end, StreamSite site) {
            this.next = next;
            this.end = end;
            this.site = site;
        }

        abstract boolean isOfInts();

        abstract void feed(long first, long last, Object sink);

        abstract void feedInParallel(long first, long last, Object sink);

        final void feedAll(Object sink) {
            long at = next;
            next = end;
            if (parts != null && parts.offer(site.loop(isOfInts(), StreamSite.Way.IN_PARTS), at, end, sink)) {
                return;
            }
            LoopSite loop = site.loop(
                    isOfInts(), isForAllThreads ? StreamSite.Way.IN_ANY_ORDER : StreamSite.Way.IN_ORDER);
            while (at < end && (at = StreamSite.offer(loop, at, end, sink)) < end && loop.isRepeated()) {
                feed(at, ++at, sink);
            }
            if (isForAllThreads) {
                feedInParallel(at, end, sink);
            } else {
                feed(at, end, sink);
            }
        }

        /**
         * A pipeline that may end early takes one step at a time, but asks the sink before each. So can a
         * worker.
         */
        final boolean step(Object sink) {
            if (next == end) {
                return false;
            }
            long before = next;
            if (mayRunAhead == null || mayRunAhead) {
                LoopSite loop = site.loop(isOfInts(), StreamSite.Way.WHILE_WANTED);
                mayRunAhead = mayRunAhead != null
                        || loop.wouldBeWanted(next - end) && StreamSite.isAskedBeforeEachStep();
                next = mayRunAhead ? StreamSite.offer(loop, next, end, sink) : next;
                mayRunAhead &= loop.isRepeated();
            }
            if (next == before) {
                feed(next, ++next, sink);
            }
            return true;
        }

        final boolean maySplit() {
            isForAllThreads = parts == null
                    && site.loop(isOfInts(), StreamSite.Way.IN_ANY_ORDER).wouldBeWanted(next - end)
                    && StreamSite.isSplitByForEach();
            return estimateSize() > 1 && !isForAllThreads;
        }

        /** Gives up the numbers that the JDK's own range would, and tells where those begin. */
        final long split(Spliterator<?> same) {
            long first = next;
            parts = parts == null ? new StreamParts(end - next) : parts;
            next += same.trySplit().estimateSize();
            return first;
        }

        public final long estimateSize() {
            return end - next;
        }

        public final int characteristics() {
            return Spliterator.ORDERED | Spliterator.SIZED | Spliterator.SUBSIZED | Spliterator.IMMUTABLE
                    | Spliterator.NONNULL | Spliterator.DISTINCT | Spliterator.SORTED;
        }
    }

    private static final class OfInts extends Range implements Spliterator.OfInt {
        OfInts(long next, long end, StreamSite site) {
            super(next, end, site);
        }

        @Override
        boolean isOfInts() {
            return true;
        }

        @Override
        void feed(long first, long last, Object sink) {
            for (int i = (int) first; i < (int) last; i++) {
                ((IntConsumer) sink).accept(i);
            }
        }

        @Override
        void feedInParallel(long first, long last, Object sink) {
            IntStream.range((int) first, (int) last).parallel().forEach((IntConsumer) sink);
        }

        @Override
        public boolean tryAdvance(IntConsumer action) {
            return step(action);
        }

        @Override
        public void forEachRemaining(IntConsumer action) {
            feedAll(action);
        }

        @Override
        public Spliterator.OfInt trySplit() {
            if (!maySplit()) {
                return null;
            }
            OfInts left = new OfInts(split(IntStream.range((int) next, (int) end).spliterator()), next, site);
            left.parts = parts;
            return left;
        }

        @Override
        public Comparator<? super Integer> getComparator() {
            return null;
        }
    }

    private static final class OfLongs extends Range implements Spliterator.OfLong {
        OfLongs(long next, long end, StreamSite site) {
            super(next, end, site);
        }

        @Override
        boolean isOfInts() {
            return false;
        }

        @Override
        void feed(long first, long last, Object sink) {
            for (long i = first; i < last; i++) {
                ((LongConsumer) sink).accept(i);
            }
        }

        @Override
        void feedInParallel(long first, long last, Object sink) {
            LongStream.range(first, last).parallel().forEach((LongConsumer) sink);
        }

        @Override
        public boolean tryAdvance(LongConsumer action) {
            return step(action);
        }

        @Override
        public void forEachRemaining(LongConsumer action) {
            feedAll(action);
        }

        @Override
        public Spliterator.OfLong trySplit() {
            if (!maySplit()) {
                return null;
            }
            OfLongs left = new OfLongs(split(LongStream.range(next, end).spliterator()), next, site);
            left.parts = parts;
            return left;
        }

        @Override
        public Comparator<? super Long> getComparator() {
            return null;
        }
    }
}
