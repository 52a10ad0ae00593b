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
 * in the same order.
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
        boolean isSplit;

        /** Null until the first step. */
        private Boolean mayRunAhead;

        Range(long next, long end, StreamSite site) {
            this.next = next;
            this.end = end;
            this.site = site;
        }

        abstract boolean isOfInts();

        abstract void feed(long first, long last, Object sink);

        final void feedAll(Object sink) {
            long at = next;
            next = end;
            LoopSite loop = site.loop(isOfInts(), isSplit && StreamSite.isUnordered(sink), false);
            while (at < end) {
                at = StreamSite.offer(loop, at, end, sink);
                long stop = loop.isRepeated() && at < end ? at + 1 : end;
                feed(at, stop, sink);
                at = stop;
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
                LoopSite loop = site.loop(isOfInts(), false, true);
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

        /** Gives up the numbers that the JDK's own range would, and tells where those begin. */
        final long split(Spliterator<?> same) {
            long first = next;
            next += same.trySplit().estimateSize();
            isSplit = true;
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
        public boolean tryAdvance(IntConsumer action) {
            return step(action);
        }

        @Override
        public void forEachRemaining(IntConsumer action) {
            feedAll(action);
        }

        @Override
        public Spliterator.OfInt trySplit() {
            if (estimateSize() < 2) {
                return null;
            }
            OfInts left = new OfInts(split(IntStream.range((int) next, (int) end).spliterator()), next, site);
            left.isSplit = true;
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
        public boolean tryAdvance(LongConsumer action) {
            return step(action);
        }

        @Override
        public void forEachRemaining(LongConsumer action) {
            feedAll(action);
        }

        @Override
        public Spliterator.OfLong trySplit() {
            if (estimateSize() < 2) {
                return null;
            }
            OfLongs left = new OfLongs(split(LongStream.range(next, end).spliterator()), next, site);
            left.isSplit = true;
            return left;
        }

        @Override
        public Comparator<? super Long> getComparator() {
            return null;
        }
    }
}
