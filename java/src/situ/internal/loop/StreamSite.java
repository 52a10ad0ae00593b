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
    private static final String PIPELINES = "situ/device/Pipelines";
    private static final String LOCALS = "JVJVL";
    private static final int WAYS = 8;
    private static final List<StreamSite> ALL = new CopyOnWriteArrayList<>();
    private static final Map<StackTraceElement, StreamSite> OF_CALLERS = new ConcurrentHashMap<>();

    private final StackTraceElement place;
    private final AtomicReferenceArray<LoopSite> loops = new AtomicReferenceArray<>(WAYS);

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

    /** Whether the sink is that of forEach, whose calls a parallel stream may make in any order. */
    static boolean isUnordered(Object sink) {
        return sink.getClass().getName().startsWith("java.util.stream.ForEachOps$ForEachOp$");
    }

    /** Whether the range's caller is the JDK's loop for pipelines that may end early, and no iterator. */
    static boolean isAskedBeforeEachStep() {
        return StackWalker.getInstance().walk(frames
                -> frames.dropWhile(frame -> frame.getClassName().startsWith("situ."))
                        .findFirst()
                        .filter(frame -> frame.getClassName().startsWith("java.util.stream."))
                        .filter(frame -> frame.getMethodName().equals("forEachWithCancel"))
                        .isPresent());
    }

    /** Gives the first number that workers have not fed. */
    static long offer(LoopSite loop, long next, long end, Object sink) {
        return loop.isWanted(next - end) ? loop.frame().add(next).add(end).add(sink).offer().getJ(0) : next;
    }

    LoopSite loop(boolean isOfInts, boolean isIndependent, boolean mayEndEarly) {
        int way = (isOfInts ? 1 : 0) + (isIndependent ? 2 : 0) + (mayEndEarly ? 4 : 0);
        if (loops.get(way) == null) {
            String name = (isOfInts ? "ints" : "longs") + (mayEndEarly ? "WhileWanted" : "");
            String descriptor = "(JJLjava/util/function/" + (isOfInts ? "Int" : "Long") + "Consumer;)V";
            LoopClasses.noteOffers(PIPELINES);
            loops.compareAndSet(way, null,
                    LoopSite.ofStream(
                            Site.register(StreamSite.class.getClassLoader(), PIPELINES, name, descriptor),
                            new LoopSite.Shape(LOCALS, isIndependent, false, false, false), place));
        }
        return loops.get(way);
    }
}
