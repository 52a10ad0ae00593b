import java.util.List;
import java.util.stream.Stream;

/**
 * Where in a case code is being written, which limits what it may do.
 *
 * @param row the variable with the current row
 * @param counter the innermost loop's variable
 * @param labels the loops that a jump can leave
 * @param lambdas how many lambdas are around the code
 * @param isSafe nothing may throw
 * @param isIsolated nothing may change but what the iteration made
 */
record Scope(
        String row, String counter, List<String> labels, int lambdas, boolean isSafe, boolean isIsolated) {
    Scope inLoop(String newCounter, String label) {
        return new Scope(row, newCounter, Stream.concat(labels.stream(), Stream.of(label)).toList(), lambdas,
                isSafe, isIsolated);
    }

    Scope inLambda(String newRow, boolean isPure) {
        return new Scope(newRow, newRow, List.of(), lambdas + 1, isSafe, isIsolated || isPure);
    }

    Scope withRisks() {
        return new Scope(row, counter, labels, lambdas, false, isIsolated);
    }

    /** A form that begins with "?" may throw, and one with "!" changes what other iterations see. */
    boolean allows(String form) {
        return !(isSafe && form.startsWith("?")) && !(isIsolated && form.startsWith("!"));
    }
}
