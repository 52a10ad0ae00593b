import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import situ.Situ;

/** Calls in a batch that use what the host or another device uses too. */
final class SharedInBatches {
    static final class Settings {
        int scale;
    }

    enum Tally {
        ONLY;

        int count;
    }

    static final int[] TABLE = {3, 1, 4, 1};
    static final long[] RANKS = new long[4];
    static final Settings SETTINGS = new Settings();
    static final Map<Integer, Integer> PRICES = new HashMap<>();
    static final List<Integer> LOG = new ArrayList<>();
    static final Object TOMBSTONE = new Object();
    static Settings current;
    static int next;

    static final class Part {
        final int[] counts = new int[4];
        final List<Integer> seen = new ArrayList<>();
        final TreeSet<Integer> ranked = new TreeSet<>(Comparator.comparingLong(k -> RANKS[k]));
        short[] kept;
        Object last;
        long total;

        void note(long value) {
            total = 31 * total + value;
        }

        void takeNumber() {
            note(next++);
        }

        void tally() {
            note(Tally.ONLY.count++);
        }

        void log(int value) {
            LOG.add(value);
        }

        void scale() {
            note(SETTINGS.scale);
        }

        void scaleByCurrent() {
            note(current.scale);
        }

        void price() {
            note(PRICES.getOrDefault(1, -1));
        }

        void rank(int key) {
            ranked.add(key);
        }

        void keep(short[] values) {
            kept = values;
        }

        void bumpKept() {
            note(kept[0]++);
        }

        void read(short[] values) {
            note(values[0]);
        }

        int bump(short[] values) {
            return ++values[0];
        }

        void readKept() {
            note(kept[0]);
        }

        void count(int key) {
            counts[key % 4] += TABLE[key % 4] + PRICES.getOrDefault(key, 1);
            seen.add(key);
            last = key % 2 == 0 ? TOMBSTONE : null;
        }

        void say(int value) {
            System.out.print(value);
        }
    }

    private SharedInBatches() {}

    private static Part[] parts(Check.Place place) {
        next = Tally.ONLY.count = SETTINGS.scale = 0;
        PRICES.clear();
        LOG.clear();
        Arrays.fill(RANKS, 0);
        return IntStream.range(0, 2)
                .mapToObj(i -> place.isRemote() ? Check.device(i).create(Part.class) : new Part())
                .toArray(Part[] ::new);
    }

    private static Object outcome(Part[] parts) {
        return List.of(parts[0].total, parts[1].total, next, Tally.ONLY.count, LOG.toString());
    }

    /** The body makes its own batch, so that it is analysed apart from the others. */
    private static void asOnHost(Consumer<Part[]> body) {
        Check.asOnHost(place -> {
            Part[] parts = parts(place);
            return Check.printedBy(() -> body.accept(parts)) + outcome(parts);
        });
    }

    public static void devicesMeetInAStatic() {
        asOnHost(parts -> Situ.batch(() -> IntStream.range(0, 6).forEach(i -> parts[i % 2].takeNumber())));
        asOnHost(parts -> Situ.batch(() -> IntStream.range(0, 6).forEach(i -> parts[i % 2].tally())));
        asOnHost(parts -> Situ.batch(() -> IntStream.range(0, 6).forEach(i -> parts[i % 2].log(i))));
        asOnHost(parts
                -> Situ.map(
                        new int[] {0, 1, 0, 1}, i -> Check.device(i).call(() -> LOG.add(i) ? next++ : 0)));
    }

    public static void theHostChangesWhatACallReads() {
        asOnHost(parts -> Situ.batch(() -> {
            parts[0].scale();
            SETTINGS.scale++;
        }));
        asOnHost(parts -> Situ.batch(() -> {
            Settings made = new Settings();
            current = made;
            parts[0].scaleByCurrent();
            made.scale = 5;
        }));
        asOnHost(parts -> {
            PRICES.put(1, 7);
            Situ.batch(() -> {
                parts[0].price();
                Iterator<Integer> keys = PRICES.keySet().iterator();
                keys.next();
                keys.remove();
            });
        });
    }

    public static void theJdkCallsWhatReadsOrChangesIt() {
        Consumer<Integer> rescale = value -> SETTINGS.scale = value;
        asOnHost(parts -> Situ.batch(() -> {
            parts[0].scale();
            List.of(8).forEach(rescale);
        }));
        asOnHost(parts -> {
            Situ.batch(() -> {
                parts[0].rank(0);
                parts[0].rank(1);
                RANKS[1] = 1;
            });
            parts[0].note(parts[0].ranked.size());
        });
    }

    public static void anArrayIsKept() {
        asOnHost(parts -> Situ.batch(() -> {
            short[] values = {1};
            parts[0].keep(values);
            parts[0].readKept();
            values[0] = 2;
        }));
        asOnHost(parts -> {
            short[] values = {1};
            Situ.batch(() -> {
                parts[0].keep(values);
                parts[1].keep(values);
                IntStream.range(0, 6).forEach(i -> parts[i % 2].bumpKept());
            });
        });
    }

    public static void anArgumentIsSharedAlready() {
        asOnHost(parts -> {
            short[] values = {1};
            parts[0].keep(values);
            Situ.batch(() -> IntStream.range(0, 6).forEach(i -> {
                parts[i % 2].read(values);
                values[0] += 3;
            }));
            next = Arrays.hashCode(Situ.map(new int[] {1, 0, 1, 0, 0, 1}, i -> parts[i].bump(values)));
        });
    }

    public static void theHostHoldsAnArrayOfAField() {
        asOnHost(parts -> Situ.batch(() -> {
            int[] counts = parts[0].counts;
            parts[0].count(0);
            next = counts[0];
        }));
    }

    public static void outputKeepsItsOrder() {
        asOnHost(parts -> Situ.batch(() -> {
            for (int i = 0; i < 6; i++) {
                parts[i % 2].say(i);
                System.out.print(i % 3 == 0 ? "host" : "");
            }
        }));
    }

    public static void aThreadSeesEarlierCalls() {
        asOnHost(parts -> Situ.batch(() -> {
            parts[0].note(3);
            Thread thread = new Thread(() -> parts[0].note(4));
            thread.start();
            try {
                thread.join();
            } catch (InterruptedException failure) {
                throw new AssertionError(failure);
            }
        }));
    }

    public static void tablesAndPrivateArraysAreBatched() {
        Check.batchedAsOnHost(place -> {
            Part[] parts = parts(place);
            int[] made = new int[300];
            Situ.batch(() -> {
                for (int i = 0; i < made.length; i++) {
                    parts[i % 2].count(i);
                    made[i] = next++;
                }
            });
            return parts[0].counts[2] + parts[1].counts[1];
        });
    }
}
