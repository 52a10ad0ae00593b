import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/**
 * One of PrIM's workloads. The cycles for a unit are those of its hand-tuned C on one real DPU with 16
 * tasklets (for HST and SCAN, of the faster version), and of the DMA that any code needs; NaN where there is
 * no figure.
 */
record Workload(
        String name, String source, String unit, double hardware, double floor, IntFunction<Trial> trial) {
    private static final double NONE = Double.NaN;
    private static final int KEYS = 131_072;

    static final Workload VA =
            new Workload("VA", "VectorAdd", "pair", 10.2, 7.0, n -> Trials.add(n, VectorAdd::run));
    static final Workload RED = new Workload(
            "RED", "Reduction", "element", 8.2, 4.6, n -> Trials.reduce(n, Reduction::run, LongStream::sum));
    static final Workload HST = new Workload("HST", "Histogram", "pixel", 29.2, 2.3, Trials::histogram);
    static final Workload GEMV = new Workload(
            "GEMV", "MatrixVector", "product", 24.1, 2.3, n -> Trials.multiply(n, MatrixVector::run));
    static final Workload SEL =
            new Workload("SEL", "Select", "element", 12.3, 7.1, n -> Trials.select(n, Select::run));
    static final Workload UNI =
            new Workload("UNI", "Unique", "element", 8.5, 7.1, n -> Trials.unique(n, Unique::run));
    static final Workload SCAN =
            new Workload("SCAN", "Scan", "element", 20.8, 13.9, n -> Trials.scan(n, Scan::run));
    static final Workload BS = new Workload(
            "BS", "BinarySearch", "query", 2440, NONE, n -> Trials.search(KEYS, n / 128, BinarySearch::run));
    static final Workload TS =
            new Workload("TS", "TimeSeries", "sample", 1830, NONE, n -> Trials.timeSeries(n / 32));
    static final Workload SPMV =
            new Workload("SpMV", "SparseMatrixVector", "entry", NONE, 4.6, n -> Trials.sparse(n / 8));
    static final Workload MLP = new Workload("MLP", "Perceptron", "product", NONE, 2.3, Trials::perceptron);

    static final List<Workload> ALL = List.of(VA, RED, HST, GEMV, SEL, UNI, SCAN, BS, TS, SPMV, MLP);

    static final List<Workload> SPELLINGS =
            List.of(VA.spelt("while, helper", n -> Trials.add(n, Spellings::addInWhileLoop)),
                    VA.spelt("backwards", n -> Trials.add(n, Spellings::addBackwards)),
                    VA.spelt("if and else", n -> Trials.add(n, Spellings::addInBranches)),
                    VA.spelt("xor of shorts", Trials::xorShorts),
                    RED.spelt("while, long index",
                            n -> Trials.reduce(n, Spellings::sumWithLongIndex, LongStream::sum)),
                    RED.spelt("Math.max",
                            n -> Trials.reduce(n, Spellings::greatest, values -> values.max().orElseThrow())),
                    HST.spelt("bytes", Trials::countBytes),
                    GEMV.spelt("y[i] +=", n -> Trials.multiply(n, Spellings::multiplyInPlace)),
                    SEL.spelt("helper, continue", n -> Trials.select(n, Spellings::selectWithHelper)),
                    UNI.spelt("from the second", n -> Trials.unique(n, Spellings::uniqueFromSecond)),
                    UNI.spelt("last value kept", n -> Trials.unique(n, Spellings::uniqueByLast)),
                    SCAN.spelt("s[i - 1] + a[i]", n -> Trials.scan(n, Spellings::scanFromPrevious)),
                    BS.spelt("no early exit", n -> Trials.search(KEYS, n / 128, Spellings::searchByHalving)));

    /** Another spelling, which also gets an odd length. */
    private Workload spelt(String how, IntFunction<Trial> other) {
        return new Workload(name + ": " + how, null, unit, hardware, NONE, n -> other.apply(n - 129));
    }

    /** Of a second run, since the first also pages the code in. */
    double cyclesPerUnit(int size) {
        try (Trial opened = trial.apply(size)) {
            opened.run();
            opened.check();
            return (double) opened.run().cycles() / opened.units();
        }
    }
}
