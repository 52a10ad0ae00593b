import harness.Check;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.ShortArray;
import situ.SituException;

/** What the elements and attributes of write_files.py mean. */
public final class Values {
    private Values() {}

    static Path file(String name) {
        return Path.of("files", name);
    }

    static double[] expected(String name) {
        try (DoubleArray values = DoubleArray.open(file(name + ".npy"))) {
            return values.toArray();
        }
    }

    static double[] widened(FloatArray array) {
        try (array) {
            float[] values = array.toArray();
            double[] wide = new double[values.length];
            Arrays.setAll(wide, i -> values[i]);
            return wide;
        }
    }

    public static void floatsAndDoublesAreScaledAndMasked() {
        for (String name : List.of("packed.nc", "packed-double.nc", "packed-int.nc", "wide-missing.nc",
                     "scaled.nc", "missing.nc", "unsigned.nc", "valid.nc", "filled.nc", "halves.h5")) {
            double[] expected = expected(name);
            try (DoubleArray doubles = DoubleArray.open(file(name))) {
                Check.that(Arrays.equals(expected, doubles.toArray()), name + " has its doubles");
            }
            Check.that(Arrays.equals(Arrays.stream(expected).map(value -> (float) value).toArray(),
                               widened(FloatArray.open(file(name)))),
                    name + " has its floats");
        }
    }

    public static void integersAndOpenStoredGiveTheStoredNumbers() {
        double[] stored = expected("shorts");
        Check.equal(stored, widened(FloatArray.openStored(file("packed.nc"), "v")));
        Check.equal(stored, ShortArray.open(file("packed.nc")).stream().asDoubleStream().toArray());
        Check.equal(stored,
                Arrays.stream(IntArray.open(file("packed-double.nc")).toArray()).asDoubleStream().toArray());
        Check.equal((byte) -9, ByteArray.open(file("unsigned.nc")).get(1, 0));
        Check.equal(1e20f, FloatArray.openStored(file("filled.nc")).get(3, 0));
        Check.equal(stored, widened(FloatArray.openStored(file("bad-scale.nc"))));
    }

    public static void attributesAndDimensionsHaveTheirNames() {
        try (ShortArray array = ShortArray.open(file("described.nc"))) {
            Check.equal(
                    Map.of("units", "\u00b0C", "range", List.of(1.5f, 2.5f), "n", -3), array.attributes());
            Check.equal(List.of("lat", "lon"), array.dimensionNames());
            Check.equal(List.of("dim_0"), array.reshape(-1).dimensionNames());
            Check.equal("\u00b0C lon",
                    Check.device(0).call(
                            () -> array.attributes().get("units") + " " + array.dimensionNames().get(1)));
        }
        Check.equal(Map.of("flag", true, "big", BigInteger.ONE.shiftLeft(64).subtract(BigInteger.ONE), "byte",
                            (short) 200, "names", List.of("a", "\ud83d\ude00")),
                FloatArray.open(file("halves.h5"), "/deep/v").attributes());
        Check.equal(Map.of(), IntArray.allocate(2).attributes());
    }

    public static void aRewrittenFileIsNotReadWithItsOldScale() throws IOException {
        Path folder = Files.createTempDirectory(Path.of("files"), "rewritten");
        Path netcdf = Files.copy(file("version1.nc"), folder.resolve("v.nc"));
        for (String name : List.of(".zarray", ".zattrs")) {
            Files.copy(file("version1.zarr").resolve(name), folder.resolve(name));
        }
        try (DoubleArray first = DoubleArray.open(netcdf); DoubleArray second = DoubleArray.open(folder)) {
            Files.write(netcdf, Files.readAllBytes(file("version2.nc")));
            Files.setLastModifiedTime(netcdf, FileTime.fromMillis(0));
            Files.write(folder.resolve(".zattrs"), Files.readAllBytes(file("version2.zarr/.zattrs")));
            if (System.getProperty("situ.device", "sim").equals("sim")) {
                Check.equal(expected("shorts"), first.toArray()); // DPUs have loaded it.
            } else {
                Check.fails(SituException.class, first::toArray, "v.nc", "has changed");
                Check.fails(SituException.class, second::toArray, "has changed");
            }
            Check.equal(2 * expected("shorts")[1], DoubleArray.open(netcdf).get(0, 1));
        }
    }

    public static void strangersAreNamed() {
        String[][] causes = {{"files/page.nc", "but text"}, {"files/packed.nc.gz", "gzip"},
                {"files/fields.nc", "GRIB"}, {"files/big-rows.zarr/.zarray", "open its folder"},
                {"~/a.nc", "shell"}, {"server:/a.nc", "--via"}, {"files/part*.nc", "concatenate"}};
        for (String[] cause : causes) {
            Check.fails(SituException.class, () -> FloatArray.open(Path.of(cause[0])), cause);
        }
        Check.fails(SituException.class, () -> FloatArray.open(file("big-rows.zarr"), "v"), "with no name");
    }

    public static void mistakesAreNamed() {
        Path packed = file("packed.nc");
        Check.fails(SituException.class,
                () -> FloatArray.open(packed, "w"), "packed.nc", "no variable 'w'", "has v");
        Check.fails(SituException.class,
                () -> ByteArray.open(packed), "packed.nc", "int16; open it with ShortArray");
        Check.fails(SituException.class,
                () -> IntArray.open(file("rows.nc")), "float32; open it with FloatArray");
        Check.fails(SituException.class,
                () -> FloatArray.open(file("time0.nc")), "float64; open it with DoubleArray");
        Check.fails(SituException.class, () -> FloatArray.openStored(file("packed-int.nc")), "IntArray");
        Check.fails(SituException.class,
                () -> FloatArray.open(file("bad-scale.nc")), "scale_factor", "openStored");
        Check.fails(SituException.class,
                ()
                        -> widened(FloatArray.open(file("broken.nc"))),
                "broken.nc", "chunk at [20, 0, 0]", "checksum");
        for (String name : List.of("rows.nc", "columns.zarr", "packed.npz")) {
            try (FloatArray array = FloatArray.open(file(name))) {
                Check.fails(
                        SituException.class, () -> array.set(0, 0, 0, 1), name, "read-only", "create a .npy");
            }
        }
    }
}
