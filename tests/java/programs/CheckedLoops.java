package programs;

import java.util.Arrays;

/** Loops that may lose their checks: each must still fail at the same index, after the same writes. */
public class CheckedLoops {
    int[] edges = {Integer.MIN_VALUE, -1, 0, 3, 40, 41, Integer.MAX_VALUE};
    int length = 40;

    private interface Loop {
        void run(int[] values, int from, int to);
    }

    private int[] outcomes(Loop loop) {
        int[] outcomes = new int[edges.length * edges.length];
        for (int i = 0; i < outcomes.length; i++) {
            int[] values = new int[length];
            try {
                loop.run(values, edges[i / edges.length], edges[i % edges.length]);
            } catch (ArrayIndexOutOfBoundsException failure) {
                outcomes[i] = failure.getMessage().hashCode();
            } catch (NullPointerException failure) {
                outcomes[i] = 1;
            }
            outcomes[i] += Arrays.hashCode(values);
        }
        return outcomes;
    }

    public Object rising() {
        return outcomes((values, from, to) -> {
            for (int i = from; i <= to; i++) {
                values[i] += i;
            }
        });
    }

    public Object falling() {
        return outcomes((values, from, to) -> {
            for (int i = from; i > to; i -= 2) {
                values[i - 1] += i;
            }
        });
    }

    public Object offsetThatOverflows() {
        return outcomes((values, offset, count) -> {
            for (int i = 0; i < count; i++) {
                values[i] = 7;
                values[i + offset]++;
            }
        });
    }

    public Object rowThatFailsAfterTheFirstWrite() {
        return outcomes((values, row, count) -> {
            int[][] rows = {values, values, values, null};
            for (int i = 0; i < count; i++) {
                values[i] = i + 1;
                rows[row][i] *= 3;
            }
        });
    }
}
