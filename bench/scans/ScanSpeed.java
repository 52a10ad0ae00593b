import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import situ.FloatArray;

/** Takes turns with numpy_scans.py. Arguments: that script, the file to make, and a pattern of names. */
public final class ScanSpeed {
    private static final int ROUNDS = 7;
    private static final double TOLERANCE = 1e-5;

    private record Scan(String name, Function<FloatArray, double[]> body) {}

    private static final List<Scan> SCANS = List.of(
            new Scan("summaryFlat", a -> Spellings.summaryFlat(a.reshape(-1))),
            new Scan("summaryNestedIfs", Spellings::summaryNestedIfs),
            new Scan("summarySkippingNaN", Spellings::summarySkippingNaN),
            new Scan("summaryFlatInFloats", a -> Spellings.summaryFlatInFloats(a.reshape(-1))),
            new Scan("summaryElseIf", a -> Spellings.summaryElseIf(a.reshape(-1))),
            new Scan("summaryByRows", Spellings::summaryByRows),
            new Scan("summaryOfEachDay", Spellings::summaryOfEachDay),
            new Scan("summaryInThreeLoops", a -> Spellings.summaryInThreeLoops(a.reshape(-1))),
            new Scan("countOfEachDay", Spellings::countOfEachDay),
            new Scan("countFlat", a -> Spellings.countFlat(a.reshape(-1))),
            new Scan("countNested", Spellings::countNested), new Scan("meanInRows", Spellings::meanInRows),
            new Scan("meanFlat", a -> Spellings.meanFlat(a.reshape(a.dim(0), -1))),
            new Scan("meanInFloats", Spellings::meanInFloats),
            new Scan("meanDownColumns", Spellings::meanDownColumns),
            new Scan("meanRowByRow", Spellings::meanRowByRow),
            new Scan("meanSkippingNaN", Spellings::meanSkippingNaN),
            new Scan("logarithmsFlat", a -> Spellings.logarithmsFlat(a.reshape(-1))),
            new Scan("logarithmsByRows", Spellings::logarithmsByRows),
            new Scan("logarithmsOfPositives", Spellings::logarithmsOfPositives));

    private final Process numpy;
    private final BufferedReader replies;
    private final PrintWriter requests;
    private final Path file;

    private ScanSpeed(String script, String file) throws IOException {
        numpy = new ProcessBuilder("/usr/bin/python3", script, file)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        replies = numpy.inputReader();
        requests = new PrintWriter(numpy.outputWriter(), true);
        this.file = Path.of(file);
        reply();
    }

    public static void main(String[] arguments) throws IOException {
        ScanSpeed bench = new ScanSpeed(arguments[0], arguments[1]);
        System.out.printf(
                "%-22s %8s %9s %6s %8s%n", "processor time", "Situ ms", "NumPy ms", "ratio", "peak MB");
        for (Scan scan : SCANS) {
            if (scan.name.matches(arguments[2])) {
                bench.compare(scan);
            }
        }
        bench.requests.close();
    }

    private void compare(Scan scan) throws IOException {
        long[] ours = new long[ROUNDS];
        long[] theirs = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            List<Path> processes = situProcesses();
            long start = processorNanos(processes);
            double[] results;
            try (FloatArray array = FloatArray.open(file)) {
                results = scan.body.apply(array);
            }
            ours[round] = processorNanos(processes) - start;
            requests.println(scan.name);
            String[] words = reply();
            theirs[round] = Long.parseLong(words[0]);
            for (int i = 1; i < words.length; i++) {
                if (Math.abs(results[i - 1] / Double.parseDouble(words[i]) - 1) > TOLERANCE) {
                    throw new AssertionError(
                            scan.name + " gave " + results[i - 1] + ", and NumPy " + words[i]);
                }
            }
        }
        System.out.printf("%-22s %8.0f %9.0f %6.2f %8d%n", scan.name, median(ours) / 1e6,
                median(theirs) / 1e6, median(ours) / median(theirs), takePeakKilobytes() >> 10);
    }

    private String[] reply() throws IOException {
        String line = replies.readLine();
        if (line == null) {
            throw new IOException("NumPy's process has ended");
        }
        return line.split(" ");
    }

    /** The JVM, and then its node if it has one. */
    private List<Path> situProcesses() {
        ProcessHandle jvm = ProcessHandle.current();
        return Stream.concat(Stream.of(jvm), jvm.descendants().filter(each -> each.pid() != numpy.pid()))
                .map(each -> Path.of("/proc", Long.toString(each.pid())))
                .toList();
    }

    /** Of all their threads. The JDK's own figure moves in steps of 10 ms. */
    private static long processorNanos(List<Path> processes) throws IOException {
        long nanos = 0;
        for (Path process : processes) {
            try (DirectoryStream<Path> threads = Files.newDirectoryStream(process.resolve("task"))) {
                for (Path thread : threads) {
                    nanos += Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ")[0]);
                }
            }
        }
        return nanos;
    }

    /** Of the process that runs the loops, since the last call. */
    private long takePeakKilobytes() throws IOException {
        List<Path> processes = situProcesses();
        Path process = processes.get(processes.size() - 1);
        String status = Files.readString(process.resolve("status"));
        Files.writeString(process.resolve("clear_refs"), "5");
        return Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
    }

    private static double median(long[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
