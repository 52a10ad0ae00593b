import java.util.List;
import situ.Situ;

/**
 * Prints digests of the nests' results, which must not depend on where they run. Usage: Results
 * lengths|edges. With -Dexpect=offload, a nest that stays on the host is a failure.
 */
final class Results {
    private static final int LEAST_OFFLOADED_LENGTH = 7;
    private static final int MOST_TASKLETS = 15;
    private static final int MOST_TILE_BYTES = 2048;

    private interface Loops {
        long run(Data data, int length);
    }

    /**
     * `tiledBytes` is what an iteration takes of its largest tile, or 0 if its tiles' edges are not tried.
     */
    private record Nest(String name, Loops loops, int tiledBytes) {}

    private static final List<Nest> NESTS = List.of(new Nest("map", Nests::map, 8),
            new Nest("mapBytes", Nests::mapBytes, 2), new Nest("stencilOfShorts", Nests::stencilOfShorts, 4),
            new Nest("updateSomeBackwards", Nests::updateSomeBackwards, 2),
            new Nest("fillBackwards", Nests::fillBackwards, 2),
            new Nest("fillMost", (data, n) -> Nests.fillMost(data, n, 8) + Nests.fillMost(data, n, -9), 0),
            new Nest("reduce", Nests::reduce, 8), new Nest("filterBytes", Nests::filterBytes, 2),
            new Nest("unique", Nests::unique, 8), new Nest("uniqueByLast", Nests::uniqueByLast, 0),
            new Nest("differences", Nests::differences, 0),
            new Nest("flatRows",
                    (data, n) -> Nests.flatRows(data, n, 7, 255) + Nests.flatRows(data, n, 6, 257), 0),
            new Nest("scan", Nests::scan, 8), new Nest("scanFromPrevious", Nests::scanFromPrevious, 0),
            new Nest("narrowScanFromPrevious", Nests::narrowScanFromPrevious, 0),
            new Nest("histograms", Nests::histograms, 0),
            new Nest("floatingHistograms", Nests::floatingHistograms, 0),
            new Nest("gather", Nests::gather, 0), new Nest("strides", Nests::strides, 0),
            new Nest("rows", Nests::rows, Data.COLUMNS), new Nest("columns", Nests::columns, 0),
            new Nest("longRows", Nests::longRows, 0), new Nest("compressedRows", Nests::compressedRows, 0),
            new Nest("openLoop", Nests::openLoop, 0), new Nest("floatingPoint", Nests::floatingPoint, 0),
            new Nest("manyQuotients", Nests::manyQuotients, 0), new Nest("failMidway", Nests::failMidway, 0));

    private static void run(Nest nest, Data data, int length) {
        long before = Situ.stats().offloadedNests();
        System.out.println(nest.name() + " " + length + " " + nest.loops().run(data, length));
        boolean mustMove = length >= LEAST_OFFLOADED_LENGTH && "offload".equals(System.getProperty("expect"));
        if (mustMove && Situ.stats().offloadedNests() == before) {
            System.out.println("it stayed on the host");
        }
    }

    private static void tryLengths() {
        for (int length : new int[] {0, 1, 7, 1021}) {
            try (Data data = new Data(length)) {
                NESTS.forEach(nest -> run(nest, data, length));
            }
        }
    }

    /**
     * A tile holds a multiple of 8 iterations. Each such multiple, and one less and one more, is the length
     * of some tasklet's range here, if there are 15 tasklets; other counts meet the edges at other lengths
     * of the sweep.
     */
    private static void tryEdges(Nest nest) {
        int longest = MOST_TASKLETS * (MOST_TILE_BYTES / nest.tiledBytes() + 8);
        try (Data data = new Data(longest + MOST_TASKLETS)) {
            for (int length = 8 * MOST_TASKLETS; length <= longest; length += 8 * MOST_TASKLETS) {
                run(nest, data, length - 3);
                run(nest, data, length + 3);
            }
        }
    }

    public static void main(String[] arguments) {
        tryLengths();
        if (arguments[0].equals("edges")) {
            NESTS.stream().filter(nest -> nest.tiledBytes() > 0).forEach(Results::tryEdges);
        }
    }
}
