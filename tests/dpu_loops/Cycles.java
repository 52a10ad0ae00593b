import java.util.Map;
import java.util.stream.Stream;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** Bounds the cycles of bench/prim's workloads, in every spelling. The simulator's counts are exact. */
final class Cycles {
    private static final int SIZE = 1 << 17;
    private static final long MOST_START_UP_CYCLES = 5500;

    /** For a unit, by workload: a little above the slowest spelling, and below hand-tuned C. */
    private static final Map<String, Double> BOUNDS = Map.ofEntries(Map.entry("VA", 7.8),
            Map.entry("RED", 5.1), Map.entry("HST", 11.0), Map.entry("GEMV", 8.5), Map.entry("SEL", 7.8),
            Map.entry("UNI", 7.8), Map.entry("SCAN", 14.6), Map.entry("BS", 1600.0), Map.entry("TS", 620.0),
            Map.entry("SpMV", 250.0), Map.entry("MLP", 8.5));

    private static boolean isWithin(String name, double cycles, double bound) {
        System.out.printf("%s: %.2f cycles, at most %.1f%n", name, cycles, bound);
        return cycles <= bound;
    }

    private static boolean isWithinBound(Workload workload) {
        return isWithin(
                workload.name(), workload.cyclesPerUnit(SIZE), BOUNDS.get(workload.name().split(":")[0]));
    }

    /** Only the words of the iteration ranges cross, and nothing of the arrays. */
    private static boolean arraysStayOnTheDpu() {
        try (IntArray ones = IntArray.allocate(SIZE); IntArray twos = IntArray.allocate(SIZE)) {
            VectorAdd.run(ones, ones, twos);
            Stats before = Situ.stats();
            VectorAdd.run(ones, ones, twos);
            Stats cost = Situ.stats().minus(before);
            System.out.println("a second nest over the same arrays: " + cost);
            return cost.offloadedNests() == 1 && cost.bytesToDevice() + cost.bytesFromDevice() < SIZE / 16;
        }
    }

    public static void main(String[] arguments) {
        long misses = Stream.concat(Workload.ALL.stream(), Workload.SPELLINGS.stream())
                              .filter(workload -> !isWithinBound(workload))
                              .count();
        misses += isWithin("start-up", Trials.startUpCycles(), MOST_START_UP_CYCLES) ? 0 : 1;
        misses += arraysStayOnTheDpu() ? 0 : 1;
        if (misses != 0) {
            throw new AssertionError(misses + " bounds are exceeded");
        }
    }
}
