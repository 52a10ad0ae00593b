import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Steers the callgrind that this JVM runs under. That is cachegrind's cache model with a switch, so building
 * the trees is neither slowed by it nor counted. Its dumps must go to files named by the property "dumps".
 */
final class CallgrindMeter implements Meter {
    private int dumps;

    @Override
    public Misses count(Runnable filling, Runnable counted) throws IOException, InterruptedException {
        command("instrumentation", "on");
        filling.run();
        command("zero");
        counted.run();
        command("dump");
        command("instrumentation", "off");
        List<String> lines = Files.readAllLines(Path.of(System.getProperty("dumps") + "." + ++dumps));
        List<String> events = wordsAfter("events:", lines);
        List<String> totals = wordsAfter("totals:", lines);
        return new Misses(Long.parseLong(totals.get(events.indexOf("DLmr"))),
                Long.parseLong(totals.get(events.indexOf("DLmw"))));
    }

    @Override
    public String method() {
        return "simulated by callgrind";
    }

    private static void command(String... words) throws IOException, InterruptedException {
        List<String> line =
                new ArrayList<>(List.of("vgdb", "--max-invoke-ms=0", "--pid=" + Meter.processId()));
        line.addAll(List.of(words));
        Process vgdb = new ProcessBuilder(line).redirectErrorStream(true).start();
        // Valgrind looks for commands only while the program is running.
        while (vgdb.isAlive()) {
            Thread.onSpinWait();
        }
        if (vgdb.waitFor() != 0) {
            throw new IOException("vgdb failed: " + new String(vgdb.getInputStream().readAllBytes()));
        }
    }

    private static List<String> wordsAfter(String label, List<String> lines) {
        String line = lines.stream().filter(text -> text.startsWith(label)).findFirst().orElseThrow();
        return List.of(line.substring(label.length()).strip().split(" +"));
    }
}
