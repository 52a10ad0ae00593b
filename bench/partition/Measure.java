import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import situ.Situ;
import situ.Stats;

/**
 * Usage: Measure FOLDER PROGRAMS LABEL. Runs the programs whose names match, and prints a row for each phase
 * of the fastest run: label, program, phase, seconds, bytes, nests and digest. The label "prepare" writes the
 * files.
 */
public final class Measure implements Program.Phases {
    private static final double SECONDS_FOR_EACH = 2;
    private static final int MOST_RUNS = 15;

    /** Seconds, bytes and nests, for each phase. */
    private final Map<String, double[]> phases = new LinkedHashMap<>();

    private Measure() {}

    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[0]);
        Map<String, Program> programs = new LinkedHashMap<>();
        for (Kernel kernel : Kernel.values()) {
            programs.put(kernel.name().toLowerCase(Locale.ROOT), kernel);
        }
        for (Program program : new Program[] {
                     new Feature(), new ImgComp(), new Restore(), new Smt(), new TImage(), new VehicleV()}) {
            programs.put(program.getClass().getName(), program);
        }
        programs.keySet().removeIf(name -> !name.matches(arguments[1]));
        programs.forEach((name, program) -> {
            if (arguments[2].equals("prepare")) {
                program.prepare(folder);
            } else {
                measure(program, folder, arguments[2] + "\t" + name);
            }
        });
    }

    /** The first run compiles, and is rarely the fastest. */
    private static void measure(Program program, Path folder, String prefix) {
        Measure best = null;
        int digest = 0;
        double spent = 0;
        for (int run = 0; run < 2 || spent < SECONDS_FOR_EACH && run < MOST_RUNS; run++) {
            Measure next = new Measure();
            digest = program.run(folder, next);
            spent += next.seconds();
            best = best == null || next.seconds() < best.seconds() ? next : best;
        }
        for (Map.Entry<String, double[]> phase : best.phases.entrySet()) {
            double[] used = phase.getValue();
            System.out.printf(Locale.ROOT, "%s\t%s\t%.6f\t%.0f\t%.0f\t%d%n", prefix, phase.getKey(), used[0],
                    used[1], used[2], digest);
        }
    }

    @Override
    public void run(String name, Runnable body) {
        Stats before = Situ.stats();
        long start = System.nanoTime();
        body.run();
        Situ.fence();
        double[] used = phases.computeIfAbsent(name, key -> new double[3]);
        used[0] += (System.nanoTime() - start) / 1e9;
        Stats stats = Situ.stats().minus(before);
        used[1] += stats.bytesToDevice() + stats.bytesFromDevice();
        used[2] += stats.offloadedNests();
    }

    private double seconds() {
        return phases.values().stream().mapToDouble(used -> used[0]).sum();
    }
}
