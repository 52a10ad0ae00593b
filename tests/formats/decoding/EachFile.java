import harness.Check;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import situ.FloatArray;
import situ.Situ;
import situ.SituException;
import situ.Stats;

/** What it costs to open files one by one on a far node. */
public final class EachFile {
    private static final int DAYS = 60;

    /** For a loop's entry and its end, once its code is there. */
    private static final int SPARE_TRIPS = 6;

    private EachFile() {}

    private static <T> T within(long mostTrips, Supplier<T> body) {
        Stats before = Situ.stats();
        T result = body.get();
        Stats used = Situ.stats().minus(before);
        Check.atMost(mostTrips, used.roundTrips(), "the round trips");
        Check.atMost(0, used.cacheMisses(), "the misses");
        return result;
    }

    private static void repeats(long mostTrips, Object expected, Supplier<Object> loop) {
        Check.equal(expected, loop.get());
        Check.equal(expected, within(mostTrips + SPARE_TRIPS, loop));
    }

    public static void anOpenIsOneRoundTrip() {
        for (String name : List.of("rows.nc", "classic.nc", "columns.zarr")) {
            within(1, () -> FloatArray.open(Values.file(name), "v")).close();
        }
    }

    public static void shardsAreOpenedTogether() {
        try (FloatArray all = within(3, () -> FloatArray.open(Values.file("shard-{node}.nc")))) {
            Check.equal(24, all.dim(0));
        }
    }

    private static Object sumOfDays(int missing) {
        double sum = 0;
        for (int day = 0; day < DAYS; day++) {
            try (FloatArray one = FloatArray.open(
                         Path.of("files/days", (day == missing ? "x" : "d") + day + ".nc"))) {
                for (int x = 0; x < one.dim(1); x++) {
                    sum += one.get(0, x);
                }
            } catch (SituException failure) {
                System.out.println(failure.getMessage());
            }
        }
        return sum;
    }

    public static void anIterationIsTwo() {
        repeats(2 * DAYS, 3.0 * DAYS * (DAYS - 1) / 2, () -> sumOfDays(-1));
    }

    public static void theHostRunsOnlyAnIterationThatCatches() {
        repeats(2 * DAYS + SPARE_TRIPS, 3.0 * (DAYS * (DAYS - 1) / 2 - 50), () -> sumOfDays(50));
    }

    private static Object sumOfPairs(List<Path> files, List<FloatArray> used) {
        double sum = 0;
        for (Path file : files) {
            try (FloatArray one = FloatArray.open(file);
                    FloatArray first = FloatArray.open(file.resolveSibling("d1.nc"))) {
                sum += one.get(0, 0) - first.get(0, 0);
                used.add(one);
                used.add(first);
            }
        }
        return sum;
    }

    private static List<Path> days(int count) {
        List<Path> files = new ArrayList<>();
        for (int day = 0; day < count; day++) {
            files.add(Values.file("days/d" + day + ".nc"));
        }
        return files;
    }

    public static void closingsAreNotWaitedForButHappen() {
        List<FloatArray> used = new ArrayList<>();
        repeats(4 * 10, 35.0, () -> {
            List<FloatArray> own = new ArrayList<>();
            Object sum = sumOfPairs(days(10), own);
            used.addAll(own);
            return sum;
        });
        Check.equal(40, used.size());
        used.forEach(array -> Check.fails(IllegalStateException.class, array::attributes, "closed"));
    }

    private static Object describe(List<Path> files) {
        List<String> lines = new ArrayList<>();
        for (Path file : files) {
            try (FloatArray one = FloatArray.open(file)) {
                lines.add(file.getFileName() + " " + one.attributes().containsKey("scale_factor") + " "
                        + one.dimensionNames().get(1) + " " + (int) one.get(0, 0));
            }
        }
        return lines.get(files.size() - 1);
    }

    public static void aLoopMayAskForDescriptions() {
        repeats(4 * 20, "d19.nc true lon 19", () -> describe(days(20)));
    }
}
