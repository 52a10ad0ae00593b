package situ.internal.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/**
 * The parts into which the JDK has split one parallel stream. Each has a thread and sinks of its own, and
 * workers take one loop at a time. So the first thread waits a moment for the others, and offers a loop over
 * all their parts, whose iterations are independent.
 */
final class StreamParts {
    private static final long PATIENCE_NANOS = 5_000_000;

    /** The parts that go together. Each is its bounds and its sink, as situ.device.Pipelines takes them. */
    private static final class Group {
        final List<Object[]> parts = new ArrayList<>();
        int fedCount = -1;
    }

    private long awaitedNumbers;
    private Group gathering;
    private boolean isRefused;

    StreamParts(long numberCount) {
        awaitedNumbers = numberCount;
    }

    /** False if the part is still to be fed. */
    boolean offer(LoopSite loop, long first, long end, Object sink) {
        Group group;
        synchronized (this) {
            awaitedNumbers -= end - first;
            if (isRefused || gathering == null && !loop.wouldBeWanted(-2)) {
                isRefused = true;
                return false;
            }
            group = gathering = gathering == null ? new Group() : gathering;
            int place = group.parts.size();
            group.parts.add(new Object[] {new long[] {first, end}, sink});
            notifyAll();
            if (place > 0) {
                return place < awaitFedCount(group);
            }
            awaitOthers(group);
            gathering = null;
        }
        return feed(loop, group) > 0;
    }

    private void awaitOthers(Group group) {
        ForkJoinPool pool =
                ForkJoinTask.inForkJoinPool() ? ForkJoinTask.getPool() : ForkJoinPool.commonPool();
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        try {
            while (awaitedNumbers > 0 && group.parts.size() <= pool.getParallelism()
                    && deadline - System.nanoTime() > 0) {
                wait(1);
            }
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
        }
    }

    private int awaitFedCount(Group group) {
        boolean wasInterrupted = false;
        while (group.fedCount < 0) {
            try {
                wait();
            } catch (InterruptedException interruption) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        return group.fedCount;
    }

    private int feed(LoopSite loop, Group group) {
        int count = group.parts.size();
        int fedCount = 0;
        try {
            if (count > 1 && loop.isWanted(-count)) {
                fedCount = loop.frame().add(0).add(count).add(group.parts.toArray()).offer().getI(0);
            }
            return fedCount;
        } finally {
            synchronized (this) {
                isRefused |= count > 1 && fedCount < count;
                group.fedCount = fedCount;
                notifyAll();
            }
        }
    }
}
