import harness.Check;
import java.util.List;
import java.util.stream.IntStream;
import situ.DoubleArray;
import situ.FloatArray;
import situ.Situ;
import situ.SituException;
import situ.Stats;

/** Arrays of many files. */
public final class Joining {
    private static final int DAYS = 400;

    private Joining() {}

    public static void filesComeInTheOrderOfTheirNumbers() {
        double[] cube = Values.expected("cube");
        FloatArray parts = FloatArray.concatenate(Values.file("part*.nc"), "v");
        FloatArray rows = FloatArray.stack(Values.file("row[0-9]*.npy"));
        Check.equal(new long[] {24, 61, 90}, parts.shape());
        Check.equal(parts.shape(), rows.shape());
        Check.equal(cube, Values.widened(parts));
        Check.equal(cube, Values.widened(rows));
        Check.equal(cube, Values.widened(FloatArray.open(Values.file("shard-{node}.nc"))));
        Check.equal(new double[] {7, 8}, DoubleArray.stack(Values.file("scalar?.nc")).toArray());
        Check.equal(
                List.of("dim_0", "lat", "lon"), FloatArray.stack(Values.file("odd0.nc")).dimensionNames());
    }

    /** There are more files than descriptors, and each has its own scale. */
    public static void manyFilesTakeFewMessages() {
        Stats before = Situ.stats();
        try (DoubleArray days = DoubleArray.concatenate(Values.file("days/*.nc"))) {
            Check.atMost(10, Situ.stats().minus(before).messages(), "messages");
            Check.equal(IntStream.range(0, 3 * DAYS).mapToDouble(i -> i / 3).toArray(), days.toArray());
        }
    }

    public static void filesThatDisagreeAreNamed() {
        Check.fails(SituException.class,
                ()
                        -> FloatArray.concatenate(Values.file("odd*.nc")),
                "odd2.nc", "[2, 4]", "[2, 3]", "odd0.nc");
        Check.fails(SituException.class, () -> FloatArray.stack(Values.file("odd*.nc")), "odd1.nc", "[4, 3]");
        Check.fails(SituException.class,
                () -> FloatArray.stack(Values.file("none*")), "none*", "matches no file");
        Check.fails(SituException.class,
                () -> FloatArray.stack(Values.file("$(echo odd0.nc)")), "matches no file");
        Check.fails(
                SituException.class, () -> DoubleArray.concatenate(Values.file("time*.nc")), "since 2001");
        Check.fails(
                SituException.class, () -> FloatArray.stack(Values.file("**/*.nc")), "** is not supported");
        Check.fails(SituException.class, () -> FloatArray.stack(Values.file("[v2]/*.nc")), "a bracket");
        Check.fails(SituException.class, () -> DoubleArray.stack(Values.file("turned*.nc")), "another order");
        Check.fails(
                SituException.class, () -> DoubleArray.concatenate(Values.file("scalar*.nc")), "use stack");
        Check.fails(SituException.class,
                () -> FloatArray.stack(Values.file("odd[01].nc"), "w"), "odd0.nc", "'w'");
        Check.fails(SituException.class,
                () -> FloatArray.stack(Values.file("row1.npy")).set(0, 0, 0, 1), "create");
    }
}
