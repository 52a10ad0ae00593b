import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import situ.DoubleArray;
import situ.Stats;

/**
 * Takes a number of inputs and places: host, call or nest. Each formula must give StrictMath's bits in each.
 */
public final class Exactness {
    /** Enough to fetch code and constants. A round trip for each element would take more. */
    private static final int MOST_LAUNCHES = 60;

    private final Inputs inputs;
    private final DoubleArray xs, ys, zs, out;
    private final List<String> failures = new ArrayList<>();
    private double[] results;

    private Exactness(int count) {
        inputs = Inputs.of(count);
        xs = DoubleArray.copyOf(inputs.xs());
        ys = DoubleArray.copyOf(inputs.ys());
        zs = DoubleArray.copyOf(inputs.zs());
        out = DoubleArray.allocate(count);
    }

    public static void main(String[] args) {
        Exactness test = new Exactness(Integer.parseInt(args[0]));
        for (Formula formula : Formulas.all()) {
            double[] expected = test.onHost(formula.strict());
            for (String place : List.of(args).subList(1, args.length)) {
                test.run(formula, place);
                test.compare(formula.text() + " in " + place, expected);
            }
        }
        Check.that(test.failures.isEmpty(), "all agree:\n" + String.join("\n", test.failures));
    }

    private double[] onHost(Formula.Scalar formula) {
        double[] values = new double[inputs.xs().length];
        Arrays.setAll(values, i -> formula.of(inputs.xs()[i], inputs.ys()[i], inputs.zs()[i]));
        return values;
    }

    private void run(Formula formula, String place) {
        if (place.equals("host")) {
            results = onHost(formula.onHost());
        } else if (place.equals("call")) {
            Stats cost = Check.cost(()
                                            -> results = formula.inCall().of(Check.device(0), inputs.xs(),
                                                       inputs.ys(), inputs.zs()));
            Check.atMost(MOST_LAUNCHES, cost.launches(), "the launches for " + formula.text());
        } else {
            if (Check.cost(() -> formula.inNest().fill(xs, ys, zs, out)).offloadedNests() != 1) {
                failures.add(formula.text() + " keeps its nest on the host");
            }
            results = out.toArray();
        }
    }

    private void compare(String what, double[] expected) {
        int i = Arrays.mismatch(expected, results);
        if (i >= 0) {
            failures.add(String.format("%s gives %a, not %a, for x = %a, y = %a, z = %a", what, results[i],
                    expected[i], inputs.xs()[i], inputs.ys()[i], inputs.zs()[i]));
        }
    }
}
