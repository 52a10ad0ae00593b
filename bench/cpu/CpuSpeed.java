import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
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
    private static final int WARM_UP_ROUNDS = 10;
    private static final int ROUNDS = 10;

    private CpuSpeed() {}

    private record Timing(long result, long nanos) {}

    private static Timing time(LongSupplier workload) {
        long start = System.nanoTime();
        return new Timing(workload.getAsLong(), System.nanoTime() - start);
    }

    /** The main class of the other JVM. It times one round for each line that it reads. */
    static final class Baseline {
        private Baseline() {}

        public static void main(String[] args) throws IOException {
            Workload workload = Workload.valueOf(args[0]);
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                workload.run();
            }
            while (System.in.read() == '\n') {
                Timing timing = time(workload::run);
                System.out.println(timing.result() + " " + timing.nanos());
            }
        }
    }

    private static Process startBaseline(Workload workload) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return new ProcessBuilder(java, "-cp", classPath, Baseline.class.getName(), workload.name())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** The two take turns, and each keeps its least time, since other work on the machine only adds time. */
    private static double compare(Device device, Workload workload) throws IOException {
        Process baseline = startBaseline(workload);
        long leastOnHost = Long.MAX_VALUE;
        long least = Long.MAX_VALUE;
        try (BufferedReader answers = baseline.inputReader(); Writer orders = baseline.outputWriter()) {
            for (int round = 0; round < ROUNDS; round++) {
                orders.append('\n').flush();
                String[] words = answers.readLine().split(" ");
                Timing remote = time(() -> device.call(workload::run));
                if (remote.result() != Long.parseLong(words[0])) {
                    throw new IllegalStateException(
                            workload + " gave " + remote.result() + ", not " + words[0]);
                }
                leastOnHost = Math.min(leastOnHost, Long.parseLong(words[1]));
                least = Math.min(least, remote.nanos());
            }
        }
        double ratio = (double) least / leastOnHost;
        System.out.printf("%-18s %10.1f %12.1f %7.2f%n", workload, leastOnHost / 1e6, least / 1e6, ratio);
        return ratio;
    }

    public static void main(String[] args) throws IOException {
        Device device = Situ.devices().get(0);
        List<Workload> workloads = args.length == 0 ? List.of(Workload.values())
                                                    : List.of(args).stream().map(Workload::valueOf).toList();
        double logarithms = 0;
        System.out.printf("%-18s %10s %12s %7s%n", "workload", "HotSpot ms", "device ms", "ratio");
        for (Workload workload : workloads) {
            logarithms += Math.log(compare(device, workload));
        }
        System.out.printf("%-42s %7.2f%n", "geometric mean", Math.exp(logarithms / workloads.size()));
    }
}
