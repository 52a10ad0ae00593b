import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.LongSupplier;
import situ.Situ;

/**
 * Times offloaded nests, from the host's side and with all their overhead, against the same loops in C. The
 * two take turns, and each keeps its least time. The argument is the C program.
 */
public final class KernelSpeed {
    private static final int ROUNDS = 20;

    private final BufferedReader answers;
    private final PrintWriter orders;

    private record Nest(String name, LongSupplier body) {}

    private record Timing(long result, long nanos) {}

    private KernelSpeed(Process twin) {
        answers = twin.inputReader();
        orders = new PrintWriter(twin.outputWriter(), true);
    }

    private Timing timeInC(String name) throws IOException {
        orders.println(name);
        String[] words = answers.readLine().split(" ");
        return new Timing(Long.parseLong(words[0]), Long.parseLong(words[1]));
    }

    private static Timing timeOffloaded(Nest nest) {
        long offloaded = Situ.stats().offloadedNests();
        long start = System.nanoTime();
        Timing timing = new Timing(nest.body().getAsLong(), System.nanoTime() - start);
        check(Situ.stats().offloadedNests() > offloaded, nest.name() + " stayed on the host");
        return timing;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    private double compare(Nest nest, Loops loops) throws IOException {
        long leastInC = Long.MAX_VALUE;
        long least = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            Timing inC = timeInC(nest.name());
            Timing offloaded = timeOffloaded(nest);
            check(inC.result() == offloaded.result(), nest.name() + " gave another result than in C");
            leastInC = Math.min(leastInC, inC.nanos());
            least = Math.min(least, offloaded.nanos());
        }
        check(timeInC("checksum").result() == loops.checksum(),
                nest.name() + " wrote other values than in C");
        double ratio = (double) least / leastInC;
        System.out.printf("%-14s %9.2f %9.2f %7.2f%n", nest.name(), leastInC / 1e6, least / 1e6, ratio);
        return ratio;
    }

    public static void main(String[] args) throws IOException {
        Loops loops = new Loops();
        List<Nest> nests = List.of(new Nest("add", loops::add), new Nest("dot", loops::dot),
                new Nest("statistics", loops::statistics), new Nest("histogram", loops::histogram),
                new Nest("select", loops::select), new Nest("scan", loops::scan),
                new Nest("gemv", loops::gemv), new Nest("atax", loops::atax),
                new Nest("triangle", loops::triangle), new Nest("jacobi", loops::jacobi),
                new Nest("gemm", loops::gemm));
        KernelSpeed speed = new KernelSpeed(new ProcessBuilder(args[0]).start());
        double logarithms = 0;
        System.out.printf("%-14s %9s %9s %7s%n", "nest", "C ms", "Situ ms", "ratio");
        for (Nest nest : nests) {
            logarithms += Math.log(speed.compare(nest, loops));
        }
        System.out.printf("%-34s %7.2f%n", "geometric mean", Math.exp(logarithms / nests.size()));
    }
}
