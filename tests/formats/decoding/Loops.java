import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import situ.FloatArray;
import situ.Situ;
import situ.SituException;
import situ.Stats;

/**
 * Each way to the data gives for a decoded array what it gives for a plain one, and leaves the data there.
 */
public final class Loops {
    private Loops() {}

    private static List<FloatArray> cubes() {
        List<FloatArray> all = new ArrayList<>();
        for (String name : List.of("rows.nc", "classic.nc", "columns.zarr", "packed.npz")) {
            all.add(FloatArray.open(Values.file(name), "v"));
        }
        all.add(FloatArray.concatenate(Values.file("part*.nc")));
        return all;
    }

    private static void agree(Function<FloatArray, Object> loop) {
        Object expected;
        try (FloatArray plain = FloatArray.allocate(24, 61, 90)) {
            double[] values = Values.expected("cube");
            float[] narrow = new float[values.length];
            for (int i = 0; i < values.length; i++) {
                narrow[i] = (float) values[i];
            }
            plain.copyFrom(0, narrow);
            expected = loop.apply(plain);
        }
        for (FloatArray cube : cubes()) {
            try (cube) {
                Stats before = Situ.stats();
                Check.equal(expected, loop.apply(cube));
                Check.atMost(0, Situ.stats().minus(before).cacheMisses(), "the misses of " + cube);
            }
        }
    }

    private static double sum(FloatArray cube) {
        double sum = 0;
        for (int t = 0; t < cube.dim(0); t++) {
            for (int y = 0; y < cube.dim(1); y++) {
                for (int x = 0; x < cube.dim(2); x++) {
                    sum += cube.get(t, y, x);
                }
            }
        }
        return sum;
    }

    private static double sumOfMedians(FloatArray cube) {
        double sum = 0;
        for (int y = 0; y < cube.dim(1); y++) {
            float[] column = new float[cube.dim(0)];
            for (int t = 0; t < column.length; t++) {
                column[t] = cube.get(t, y, y);
            }
            Arrays.sort(column);
            sum += column[column.length / 2];
        }
        return sum;
    }

    private static float[][] totals(FloatArray cube) {
        float[][] totals = new float[cube.dim(1)][cube.dim(2)];
        for (int y = 0; y < cube.dim(1); y++) {
            for (int x = 0; x < cube.dim(2); x++) {
                float total = 0;
                for (int t = 0; t < cube.dim(0); t++) {
                    total += cube.get(t, y, x);
                }
                totals[y][x] = total;
            }
        }
        return totals;
    }

    public static void nestsInEitherOrder() {
        agree(Loops::sum);
        agree(Loops::totals);
    }

    public static void streamsAndCalls() {
        agree(cube -> cube.reshape(-1).stream().filter(value -> value > 1).count());
        agree(cube -> Check.device(0).call(() -> sum(cube)));
    }

    public static void generalLoops() {
        agree(Loops::sumOfMedians);
    }

    public static void anArrayMayBeLargerThanTheAddresses() {
        try (FloatArray vast = FloatArray.open(Values.file("vast.zarr"))) {
            long count = 0;
            for (int t = 5; t < 9; t++) {
                for (int y = 0; y < vast.dim(1); y++) {
                    count += vast.get(t, y, y) == 2 ? 1 : 0;
                }
            }
            Check.equal(300L, count);
        }
    }

    private static double sumOfWholeRows(FloatArray cube, int skipped) {
        double sum = 0;
        for (int t = 0; t < cube.dim(0); t++) {
            try {
                sum += t == skipped ? 0 : cube.get(t, 30, 0);
            } catch (SituException failure) {
                sum += 0;
            }
        }
        return sum;
    }

    public static void aLoopMayCatchABrokenChunk() {
        try (FloatArray broken = FloatArray.open(Values.file("broken.nc"));
                FloatArray whole = FloatArray.open(Values.file("rows.nc"))) {
            Check.equal(sumOfWholeRows(whole, 20), sumOfWholeRows(broken, -1));
        }
    }

    public static void aBrokenChunkFailsOnlyItsLoop() {
        try (FloatArray broken = FloatArray.open(Values.file("broken.nc"));
                FloatArray whole = FloatArray.open(Values.file("rows.nc"))) {
            List<Function<FloatArray, Object>> loops = List.of(Loops::sum, Loops::sumOfMedians,
                    cube -> cube.stream().sum(), cube -> Check.device(0).call(() -> sum(cube)));
            for (Function<FloatArray, Object> loop : loops) {
                Object expected = loop.apply(whole);
                Check.fails(
                        SituException.class, () -> loop.apply(broken), "broken.nc", "[20, 0, 0]", "checksum");
                Check.equal(expected, loop.apply(whole));
                Check.equal(whole.get(0, 1, 2), broken.get(0, 1, 2));
            }
        }
    }
}
