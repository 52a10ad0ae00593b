import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;

/** Usage: Tables ROWS. Checks that all runs of a program agree, and prints the rows of Measure as tables. */
public final class Tables {
    private record Row(String label, String program, String phase, double seconds, double bytes, double nests,
            String digest) {}

    /** From Table 1 of Chen et al. */
    private static final double LINK_BYTES_PER_SECOND = 160e6;
    private static final double CLOCK_RATIO = 1000.0 / 200;

    /**
     * The mean shares of their base runs, from Table 2. They set the two speeds that Table 1 does not give.
     */
    private static final double[] BASE_SHARES = {0.401, 0.244, 0.355};

    private final List<Row> rows;

    private Tables(List<Row> rows) {
        this.rows = rows;
    }

    public static void main(String[] arguments) throws IOException {
        List<Row> all = Files.readAllLines(Path.of(arguments[0])).stream().map(Tables::parse).toList();
        Tables tables = new Tables(fastest(all));
        for (Row row : all) {
            if (!row.digest.equals(tables.find("never", row.program, row.phase).digest)) {
                throw new IllegalStateException(row.program + " gave another result in the run " + row.label);
            }
        }
        tables.printMeasured();
        List<String> applications = tables.rows.stream()
                                            .filter(row -> row.label.equals("sizes"))
                                            .map(Row::program)
                                            .distinct()
                                            .toList();
        if (!applications.isEmpty()) {
            tables.printApplications(applications);
            tables.printModel(applications);
        }
    }

    private static List<Row> fastest(List<Row> rows) {
        Map<List<String>, Row> kept = new LinkedHashMap<>();
        for (Row row : rows) {
            kept.merge(List.of(row.label, row.program, row.phase), row,
                    BinaryOperator.minBy(Comparator.comparingDouble(Row::seconds)));
        }
        return List.copyOf(kept.values());
    }

    private static Row parse(String line) {
        String[] cells = line.split("\t");
        return new Row(cells[0], cells[1], cells[2], Double.parseDouble(cells[3]),
                Double.parseDouble(cells[4]), Double.parseDouble(cells[5]), cells[6]);
    }

    private static void print(String format, Object... values) {
        System.out.printf(Locale.ROOT, format, values);
    }

    private List<Row> phases(String label, String program) {
        return rows.stream().filter(row -> row.label.equals(label) && row.program.equals(program)).toList();
    }

    private Row find(String label, String program, String phase) {
        return phases(label, program)
                .stream()
                .filter(row -> row.phase.equals(phase))
                .findFirst()
                .orElseThrow();
    }

    private double sum(String label, String program, ToDoubleFunction<Row> value) {
        return phases(label, program).stream().mapToDouble(value).sum();
    }

    private double saving(String label, String program) {
        return 100 * (1 - sum(label, program, Row::bytes) / sum("never", program, Row::bytes));
    }

    private double speedUp(String label, String program) {
        return sum("never", program, Row::seconds) / sum(label, program, Row::seconds);
    }

    private void printMeasured() {
        print("| Measured, one node | Host alone, MB | ms | `auto`: bytes saved | Times faster | Time over the better of "
                + "`always` and `never` |%n|---|---|---|---|---|---|%n");
        for (String program : rows.stream().map(Row::program).distinct().toList()) {
            print("| %s | %.1f | %.0f | %.2f%% | %.1f | %.2f |%n", program,
                    sum("never", program, Row::bytes) / 1e6, 1e3 * sum("never", program, Row::seconds),
                    saving("auto", program), speedUp("auto", program),
                    Math.max(1, speedUp("always", program)) / speedUp("auto", program));
        }
    }

    private void printApplications(List<String> programs) {
        print("%n| Measured: bytes saved, and times faster | Strategy I | Strategy II | `auto`, 2 nodes | `auto`, 4 nodes |%n"
                + "|---|---|---|---|---|%n");
        List<String> labels = List.of("sizes", "elements", "auto-2", "auto-4");
        for (String program : programs) {
            print("| %s |", program);
            labels.forEach(
                    label -> print(" %.0f%%, %.1f |", saving(label, program), speedUp(label, program)));
            print("%n");
        }
        print("| mean saving |");
        for (String label : labels) {
            print(" %.0f%% |",
                    programs.stream().mapToDouble(program -> saving(label, program)).average().orElseThrow());
        }
        print("%n");
    }

    /** Seconds of I/O, computation and communication. Without disk processors, all runs on the host. */
    private double[] model(String program, int processors, double slowdown) {
        double diskBytesPerSecond = LINK_BYTES_PER_SECOND * BASE_SHARES[2] / BASE_SHARES[0];
        double[] seconds = new double[3];
        for (Row alone : phases("never", program)) {
            Row split = find("sizes", program, alone.phase);
            boolean moves = processors > 0 && split.nests > 0;
            double computing = slowdown * find("local", program, alone.phase).seconds;
            seconds[0] += alone.bytes / diskBytesPerSecond / (moves ? processors : 1);
            seconds[1] += moves ? computing * CLOCK_RATIO / processors : computing;
            seconds[2] += (moves ? split.bytes : alone.bytes) / LINK_BYTES_PER_SECOND;
        }
        return seconds;
    }

    private void printModel(List<String> programs) {
        print("%n| Modelled: I/O + computation + communication, %% of the host alone | Host alone | 1 disk processor | 4 | 16 |%n"
                + "|---|---|---|---|---|%n");
        int[] processors = {0, 1, 4, 16};
        double[] means = new double[processors.length];
        for (String program : programs) {
            double[] unscaled = model(program, 0, 1);
            double slowdown = programs.stream().mapToDouble(each -> model(each, 0, 1)[2]).sum()
                    * BASE_SHARES[1] / BASE_SHARES[2]
                    / programs.stream().mapToDouble(each -> model(each, 0, 1)[1]).sum();
            double percent = 100 / (unscaled[0] + slowdown * unscaled[1] + unscaled[2]);
            print("| %s |", program);
            for (int i = 0; i < processors.length; i++) {
                double[] seconds = model(program, processors[i], slowdown);
                double total = percent * (seconds[0] + seconds[1] + seconds[2]);
                means[i] += total / programs.size();
                print(" %.0f + %.0f + %.0f = %.0f |", percent * seconds[0], percent * seconds[1],
                        percent * seconds[2], total);
            }
            print("%n");
        }
        print("| mean | %.0f | %.0f | %.0f | %.0f |%n", means[0], means[1], means[2], means[3]);
    }
}
