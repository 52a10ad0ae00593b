import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** Prints the tables of run.sh. Usage: Prim cycles|heading|scaling SIZE SOURCES [NAME-PREFIX] */
final class Prim {
    private static final double MILLISECOND = 1e6;

    public static void main(String[] arguments) throws IOException {
        Locale.setDefault(Locale.ROOT);
        int size = Integer.parseInt(arguments[1]);
        String prefix = arguments.length > 3 ? arguments[3] : "";
        List<Workload> workloads = named(Workload.ALL, prefix);
        if (arguments[0].equals("cycles")) {
            printCycles("As a newcomer would write them", workloads, size, Path.of(arguments[2]));
            printCycles("Written in other ways", named(Workload.SPELLINGS, prefix), size, null);
            System.out.printf(
                    "%nA whole launch in which each tasklet adds one number: %d cycles (simulated).%n",
                    Trials.startUpCycles());
        } else {
            printScaling(workloads, size, arguments[0].equals("heading"));
        }
    }

    private static List<Workload> named(List<Workload> workloads, String prefix) {
        return workloads.stream().filter(workload -> workload.name().startsWith(prefix)).toList();
    }

    /** Of the methods, without blank lines and comments. */
    private static long linesOf(Path source) throws IOException {
        return Files.readAllLines(source).stream().filter(line -> line.startsWith(" ")).count();
    }

    private static String figure(String format, double value) {
        return Double.isNaN(value) ? "-" : String.format(format, value);
    }

    private static void printCycles(String title, List<Workload> workloads, int size, Path sources)
            throws IOException {
        String row = "%-24s %5s %-8s %10s %10s %6s %9s%n";
        System.out.printf(
                "%n%s: cycles a unit on one DPU. Situ's are simulated, C's measured on hardware.%n", title);
        System.out.printf(row, "workload", "lines", "unit", "Situ", "PrIM's C", "ratio", "DMA floor");
        double logarithms = 0;
        int count = 0;
        for (Workload workload : workloads) {
            double cycles = workload.cyclesPerUnit(size);
            double ratio = cycles / workload.hardware();
            System.out.printf(row, workload.name(),
                    sources == null ? "" : linesOf(sources.resolve(workload.source() + ".java")),
                    workload.unit(), figure("%.2f", cycles), figure("%.1f", workload.hardware()),
                    figure("%.2f", ratio), figure("%.1f", workload.floor()));
            if (!Double.isNaN(ratio)) {
                logarithms += Math.log(ratio);
                count++;
            }
        }
        System.out.printf(
                row, "geometric mean", "", "", "", "", figure("%.2f", Math.exp(logarithms / count)), "");
    }

    /** The first run has loaded the code, which is left out. */
    private static String timesOf(Workload workload, int size) {
        Stats start = Situ.stats();
        try (Trial trial = workload.trial().apply(size)) {
            long loading = trial.run().simulatedNanos();
            Stats loops = trial.run();
            trial.check();
            long all = Situ.stats().minus(start).simulatedNanos() - loading;
            return String.format("%.1f/%.1f/%.0f", loops.simulatedComputeNanos() / MILLISECOND,
                    loops.simulatedNanos() / MILLISECOND, all / MILLISECOND);
        }
    }

    private static void printScaling(List<Workload> workloads, int size, boolean withHeading) {
        if (withHeading) {
            System.out.printf(
                    "%nSimulated milliseconds: computing / the loops with their transfers and launches"
                            + " / also copying the inputs in and the results out.%n%5s",
                    "DPUs");
            workloads.forEach(workload -> System.out.printf(" %16s", workload.name()));
            System.out.println();
        }
        IntArray.allocate(size).close(); // Starts the DPUs.
        System.out.printf("%5d", Situ.devices().size());
        workloads.forEach(workload -> System.out.printf(" %16s", timesOf(workload, size)));
        System.out.println();
    }
}
