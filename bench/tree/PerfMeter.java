import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;

/** Reads hardware counters with `perf stat`, which counts until the `cat` that it starts has ended. */
final class PerfMeter implements Meter {
    private static final String LOADS = "LLC-load-misses";
    private static final String STORES = "LLC-store-misses";

    @Override
    public Misses count(Runnable filling, Runnable counted) throws IOException, InterruptedException {
        filling.run();
        Process perf = new ProcessBuilder(
                "perf", "stat", "-x,", "-e", LOADS + "," + STORES, "-p", Meter.processId(), "cat")
                               .start();
        // The echo shows that counting has begun.
        perf.getOutputStream().write('\n');
        perf.getOutputStream().flush();
        perf.getInputStream().read();
        counted.run();
        perf.getOutputStream().close();
        try (BufferedReader report = perf.errorReader()) {
            List<String> lines = report.lines().toList();
            perf.waitFor();
            return new Misses(valueOf(LOADS, lines), valueOf(STORES, lines));
        }
    }

    @Override
    public String method() {
        return "measured with hardware counters";
    }

    private static long valueOf(String event, List<String> lines) throws IOException {
        for (String line : lines) {
            if (line.matches("\\d+,.*" + event + ".*")) {
                return Long.parseLong(line.substring(0, line.indexOf(',')));
            }
        }
        throw new IOException("perf did not count " + event + ": " + lines);
    }
}
