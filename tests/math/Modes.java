import harness.Check;
import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import situ.DoubleArray;
import situ.Stats;
import situ.Task;

/** Takes the mode that must be in effect, strict or host. In both, devices give what the host does. */
public final class Modes {
    private static final double[] XS = new Random(1).doubles(300, 0, 8).toArray();
    private static final int FEW_LAUNCHES = 100;

    public static void main(String[] args) {
        boolean isStrict = args[0].equals("strict");
        double[] xs = XS;
        if (System.getProperty("os.arch").equals("amd64")) {
            Check.equal(isStrict, Arrays.stream(xs).allMatch(x -> Math.exp(x) == StrictMath.exp(x)));
        }
        Stats cost = asOnHost(() -> Arrays.stream(xs).map(Math::exp).map(x -> Math.pow(x, 0.3)).toArray());
        Check.equal(isStrict, cost.launches() < xs.length);
        cost = asOnHost(()
                                -> Arrays.stream(xs)
                                        .map(StrictMath::exp)
                                        .map(Math::atan)
                                        .map(x -> Math.pow(x, 2))
                                        .toArray());
        Check.atMost(FEW_LAUNCHES, cost.launches(), "launches");

        DoubleArray resident = DoubleArray.copyOf(xs);
        Check.equal(isStrict ? 1L : 0L, nestsIn(() -> sumOfLogarithms(resident), sum(Math::log)));
        Check.equal(1L, nestsIn(() -> strictSum(resident), sum(x -> Math.pow(StrictMath.log(x), 2))));
        Check.equal(1L, nestsIn(() -> sumOfManyCalls(resident), sum(Modes::manyCalls)));
        asOnHost(() -> new double[] {manyCalls(xs[0]), manyCalls(1e300), recurseUntilOverflow(xs[1])});
    }

    private static Stats asOnHost(Task<double[]> task) {
        return Check.cost(() -> Check.equal(task.get(), Check.device(0).call(task)));
    }

    private static long nestsIn(Supplier<Double> loop, double expected) {
        return Check.cost(() -> Check.equal(expected, loop.get())).offloadedNests();
    }

    private static double sum(DoubleUnaryOperator function) {
        return Arrays.stream(XS).map(function).reduce(0, Double::sum);
    }

    private static double sumOfLogarithms(DoubleArray values) {
        double sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += Math.log(values.get(i));
        }
        return sum;
    }

    private static double strictSum(DoubleArray values) {
        double sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += Math.pow(StrictMath.log(values.get(i)), 2);
        }
        return sum;
    }

    private static double sumOfManyCalls(DoubleArray values) {
        double sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += manyCalls(values.get(i));
        }
        return sum;
    }

    /** More than are inlined. */
    private static double manyCalls(double x) {
        return sixCalls(sixCalls(sixCalls(sixCalls(sixCalls(x)))));
    }

    private static double sixCalls(double x) {
        return StrictMath.tanh(StrictMath.tan(x * 1e9))
                + StrictMath.pow(StrictMath.cosh(StrictMath.sin(x)), 1.5) + StrictMath.log1p(x * x);
    }

    private static double recurseUntilOverflow(double x) {
        try {
            return recurse(x);
        } catch (StackOverflowError expected) {
            return StrictMath.cos(x);
        }
    }

    private static double recurse(double x) {
        return StrictMath.sin(x) + recurse(x + 1e6);
    }
}
