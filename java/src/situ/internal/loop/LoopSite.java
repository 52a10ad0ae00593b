package situ.internal.loop;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import situ.SituException;
import situ.internal.ClassBytes;
import situ.internal.Session;
import situ.internal.Shutdown;
import situ.internal.Site;
import situ.internal.batch.Batch;

/**
 * The way into one loop, which rewritten code names by number. Most entries must cost next to nothing, so the
 * code first asks {@link #isWanted}, which stays in Java. Only then does it fill a {@link LoopFrame} and
 * offer the loop to the library (src/runtime/offload/loop_entry.h).
 *
 * <p>After each offer the library says how many of the next entries to pass over, so a loop that keeps
 * staying on the host is offered ever less often, and one that can never move is not offered again. A loop is
 * <i>awaited</i> if an earlier loop's output lies on the devices for it, and is then offered whatever its
 * count. No loop is offered before the session is open, since there is no resident array until then, unless
 * it opens one itself. The library first hears of a method at its first offer.
 */
public final class LoopSite {
    /** {@code locals} has a descriptor's letter for each local that the loop uses, and V for the others. */
    public record Shape(String locals, boolean isIndependent, boolean mayReorder, boolean writesStatic,
            boolean opensArray) {}

    /** The loops of one method. Its lock keeps two threads from offering them at once. */
    private static final class Method {
        final Site site;
        final List<Shape> shapes;
        final byte[] classFile;

        /** The library sets these: how many entries of each loop to pass over, unless it is awaited. */
        final int[] skips;
        final boolean[] awaited;
        final boolean[] repeated;
        long pointer;

        /** Where the stream starts that this method of Situ's feeds, or null. */
        StackTraceElement stream;

        Method(Site site, List<Shape> shapes, byte[] classFile) {
            this.classFile = classFile;
            this.site = site;
            this.shapes = shapes;
            skips = new int[shapes.size()];
            awaited = new boolean[shapes.size()];
            repeated = new boolean[shapes.size()];
        }
    }

    private static final int MOST_PASSES_BEFORE_SESSION = 2;

    private static LoopSite[] sites = new LoopSite[256];
    private static int count;
    private static long offloader;

    private final Method method;
    private final int number;
    private long offeredLength;
    private boolean hasTriedSession;
    private int passesBeforeSession = MOST_PASSES_BEFORE_SESSION;

    /** Of the latest offer. Threads may mix theirs up, but it is only a hint. */
    private long distance;

    private LoopSite(Method method, int number) {
        this.method = method;
        this.number = number;
    }

    /** Gives the number of the first; the others follow. */
    public static synchronized int register(Site site, List<Shape> shapes, byte[] classFile) {
        if (count + shapes.size() > sites.length) {
            sites = Arrays.copyOf(sites, 2 * (count + shapes.size()));
        }
        Method method = new Method(site, shapes, classFile);
        for (int i = 0; i < shapes.size(); i++) {
            sites[count++] = new LoopSite(method, i);
        }
        return count - shapes.size();
    }

    static LoopSite ofStream(Site site, Shape shape, StackTraceElement place) {
        Method method = new Method(site, List.of(shape), null);
        method.stream = place;
        return new LoopSite(method, 0);
    }

    public static boolean isWanted(long distance, int id) {
        return get(id).isWanted(distance);
    }

    public static LoopFrame frame(int id) {
        return get(id).frame();
    }

    public static boolean isRepeated(int id) {
        return get(id).isRepeated();
    }

    /**
     * An entry with much further to go than the last that was offered is not passed over. Threads may lose
     * each other's counts, which only moves the next offer.
     */
    boolean isWanted(long toGo) {
        int skips = method.skips[number];
        long length = Math.abs(toGo);
        if (skips == 0 || method.awaited[number] || skips > 0 && length / 2 > offeredLength) {
            offeredLength = length;
            distance = toGo;
            return Session.isOpen() || opensSession();
        }
        if (skips > 0) {
            method.skips[number] = skips - 1;
        }
        return false;
    }

    /** Workers can take such a loop from its first iteration. The program itself will meet any failure. */
    private boolean opensSession() {
        boolean hasWorkers = method.shapes.get(number).opensArray() && !hasTriedSession
                && List.of("cpu", "node").contains(System.getProperty("situ.device", ""));
        hasTriedSession = true;
        try {
            return hasWorkers && Session.id() != 0;
        } catch (SituException failure) {
            return false;
        }
    }

    /** The same, but a yes does not count as an entry. */
    boolean wouldBeWanted(long toGo) {
        boolean isWanted = isWanted(toGo);
        if (isWanted) {
            method.skips[number] = 0;
        }
        return isWanted;
    }

    LoopFrame frame() {
        return new LoopFrame(this, method.shapes.get(number).locals());
    }

    /**
     * Whether to offer again after the next iteration. That may also be the one that opens the first array.
     */
    boolean isRepeated() {
        if (passesBeforeSession > 0) {
            passesBeforeSession = Session.isOpen() ? 0 : passesBeforeSession - 1;
            return passesBeforeSession > 0 || method.repeated[number];
        }
        return method.repeated[number];
    }

    private static LoopSite get(int id) {
        LoopSite[] known = sites;
        if (id < known.length && known[id] != null) {
            return known[id];
        }
        synchronized (LoopSite.class) {
            return sites[id];
        }
    }

    void offer(long[] bits, Object[] references) {
        long toGo = distance;
        if (method.shapes.get(number).writesStatic()) {
            Batch.complete(); // Queued calls must see the field as it was.
        }
        synchronized (method) {
            if (ClassBytes.areDevicesBehind()
                    || method.pointer == 0 && method.stream == null
                            && !Arrays.equals(method.classFile, ClassBytes.of(method.site.owner()))) {
                return; // Another agent has changed the code, so devices would not run what the host does.
            }
            if (method.pointer == 0) {
                method.pointer = open(method);
            }
            offer(method.pointer, number, bits, references, method.skips, method.awaited, method.repeated,
                    toGo);
        }
    }

    private static long open(Method method) {
        Site site = method.site;
        long pointer = addMethod(offloader(), site.owner(), site.name(), site.descriptor());
        for (int i = 0; i < method.shapes.size(); i++) {
            Shape shape = method.shapes.get(i);
            if (shape.locals() != null) {
                describe(pointer, i, shape.locals(), shape.isIndependent(), shape.mayReorder());
            }
        }
        StackTraceElement place = method.stream;
        if (place != null) {
            String[] names = {
                    place.getClassName(), place.getMethodName(), String.valueOf(place.getFileName())};
            showAsStream(pointer, names, place.getLineNumber());
        }
        return pointer;
    }

    private static long offloader() {
        synchronized (Method.class) {
            if (offloader == 0) {
                Locale.getDefault(Locale.Category.FORMAT); // A worker could only ask for it, again and again.
                offloader = openOffloader(Session.id());
            }
            return offloader;
        }
    }

    /** Has the library say, as the JVM ends, where each loop nest of the source file ran. */
    public static void explainAtExit(String sourceFile) {
        Shutdown.setExplanation(() -> {
            // javac names a class's source by its URI, whatever the locale.
            String path = Path.of(sourceFile).toUri().getPath();
            explain(offloader(), path.substring(path.lastIndexOf('/') + 1));
        });
    }

    private static native long openOffloader(long session);

    private static native void explain(long offloader, String fileName);

    private static native long addMethod(long offloader, Class<?> owner, String name, String descriptor);

    private static native void describe(
            long method, int loop, String locals, boolean isIndependent, boolean mayReorder);

    private static native void offer(long method, int loop, long[] bits, Object[] references, int[] skips,
            boolean[] awaited, boolean[] repeated, long distance);

    private static native void showAsStream(long method, String[] names, int line);
}
