import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import situ.Device;
import situ.Situ;

/**
 * Times workloads on a device and on warmed-up HotSpot, and prints the ratios. HotSpot runs each in a JVM of
 * its own, without Situ's agent. The arguments, if any, name the workloads.
 */
public final class CpuSpeed {
    private static final long WARM_UP_NANOS = 1_500_000_000L;
    private static final int ROUNDS = 7;

    private CpuSpeed() {}

    private record Timing(long result, long nanos) {}

    /** The least time of several rounds, since other work on the machine only ever adds time. */
    private static Timing time(LongSupplier workload) {
        long result = workload.getAsLong();
        for (long end = System.nanoTime() + WARM_UP_NANOS; System.nanoTime() < end;) {
            workload.getAsLong();
        }
        long least = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            long again = workload.getAsLong();
            least = Math.min(least, System.nanoTime() - start);
            if (again != result) {
                throw new IllegalStateException("rounds gave " + result + " and " + again);
            }
        }
        return new Timing(result, least);
    }

    /** The main class of the other JVM. */
    static final class Baseline {
        private Baseline() {}

        public static void main(String[] args) {
            Timing timing = time(Workload.valueOf(args[0])::run);
            System.out.println(timing.result() + " " + timing.nanos());
        }
    }

    private static Timing timeOnHotSpot(Workload workload) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process child = new ProcessBuilder(java, "-cp", classPath, Baseline.class.getName(), workload.name())
                                .redirectError(ProcessBuilder.Redirect.INHERIT)
                                .start();
        try (BufferedReader output = child.inputReader()) {
            String[] words = output.readLine().split(" ");
            return new Timing(Long.parseLong(words[0]), Long.parseLong(words[1]));
        }
    }

    public static void main(String[] args) throws IOException {
        Device device = Situ.devices().get(0);
        List<Workload> workloads = args.length == 0 ? List.of(Workload.values())
                                                    : List.of(args).stream().map(Workload::valueOf).toList();
        double logarithms = 0;
        System.out.printf("%-16s %12s %12s %7s%n", "workload", "HotSpot ms", "device ms", "ratio");
        for (Workload workload : workloads) {
            Timing host = timeOnHotSpot(workload);
            Timing remote = time(() -> device.call(workload::run));
            if (remote.result() != host.result()) {
                throw new IllegalStateException(
                        workload + " gave " + remote.result() + ", not " + host.result());
            }
            double ratio = (double) remote.nanos() / host.nanos();
            logarithms += Math.log(ratio);
            System.out.printf(
                    "%-16s %12.1f %12.1f %7.2f%n", workload, host.nanos() / 1e6, remote.nanos() / 1e6, ratio);
        }
        System.out.printf("%-42s %7.2f%n", "geometric mean", Math.exp(logarithms / workloads.size()));
    }
}
