package situ.internal.loop;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReferenceArray;
import situ.internal.LoopClasses;
import situ.internal.Site;

/**
 * A place in the program where a stream starts. It has a loop of situ.device.Pipelines for each way to feed
 * it.
 */
public final class StreamSite {
    enum Way {
        IN_ORDER(""),
        IN_ANY_ORDER(""),
        WHILE_WANTED("WhileWanted"),
        IN_PARTS("InParts");

        final String suffix;

        Way(String suffix) {
            this.suffix = suffix;
        }
    }

    private static final String PIPELINES = "situ/device/Pipelines";
    private static final List<StreamSite> ALL = new CopyOnWriteArrayList<>();
    private static final Map<StackTraceElement, StreamSite> OF_CALLERS = new ConcurrentHashMap<>();

    private final StackTraceElement place;
    private final AtomicReferenceArray<LoopSite> loops = new AtomicReferenceArray<>(2 * Way.values().length);

    private StreamSite(StackTraceElement place) {
        this.place = place;
    }

    public static synchronized int register(StackTraceElement place) {
        ALL.add(new StreamSite(place));
        return ALL.size() - 1;
    }

    static StreamSite get(int number) {
        return ALL.get(number);
    }

    /** Of the innermost frame that is not Situ's. */
    static StreamSite ofCaller() {
        StackTraceElement caller = StackWalker.getInstance().walk(frames
                -> frames.dropWhile(frame -> frame.getClassName().startsWith("situ."))
                        .findFirst()
                        .map(StackWalker.StackFrame::toStackTraceElement)
                        .orElse(new StackTraceElement("?", "?", null, -1)));
        return OF_CALLERS.computeIfAbsent(caller, StreamSite::new);
    }

    private static StackWalker.StackFrame callerOfRange() {
        return StackWalker.getInstance().walk(frames
                -> frames.dropWhile(frame -> frame.getClassName().startsWith("situ."))
                        .findFirst()
                        .orElseThrow());
    }

    /** Whether the range's caller is a parallel forEach, which has one sink for all numbers, in any order. */
    static boolean isSplitByForEach() {
        return callerOfRange().getClassName().equals("java.util.stream.ForEachOps$ForEachTask");
    }

    /** Whether it is the JDK's loop for pipelines that may end early, and no iterator. */
    static boolean isAskedBeforeEachStep() {
        StackWalker.StackFrame caller = callerOfRange();
        return caller.getClassName().startsWith("java.util.stream.")
                && caller.getMethodName().equals("forEachWithCancel");
    }

    /** Gives the first number that workers have not fed. */
    static long offer(LoopSite loop, long next, long end, Object sink) {
        return loop.isWanted(next - end) ? loop.frame().add(next).add(end).add(sink).offer().getJ(0) : next;
    }

    LoopSite loop(boolean isOfInts, Way way) {
        int number = 2 * way.ordinal() + (isOfInts ? 1 : 0);
        if (loops.get(number) == null) {
            boolean hasParts = way == Way.IN_PARTS;
            String descriptor = hasParts
                    ? "(II[Ljava/lang/Object;)V"
                    : "(JJLjava/util/function/" + (isOfInts ? "Int" : "Long") + "Consumer;)V";
            Site site = Site.register(StreamSite.class.getClassLoader(), PIPELINES,
                    (isOfInts ? "ints" : "longs") + way.suffix, descriptor);
            LoopSite.Shape shape = new LoopSite.Shape(
                    hasParts ? "IIL" : "JVJVL", hasParts || way == Way.IN_ANY_ORDER, false, false, false);
            LoopClasses.noteOffers(PIPELINES);
            loops.compareAndSet(number, null, LoopSite.ofStream(site, shape, place));
        }
        return loops.get(number);
    }
}
