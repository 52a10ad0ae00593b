import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What generated loops call. */
final class Support {
    enum Level { LOW, MIDDLE, HIGH }

    /** A helper object with a resident array in its field. */
    static final class Holder<T> {
        final T array;

        Holder(T array) {
            this.array = array;
        }
    }

    static final int[] PRIMES = {2, 3, 5, 7, 11, 13, 17, 19};
    static int calls;

    private Support() {}

    static int counted(int value) {
        return value + calls++;
    }

    static int checked(int value) {
        if (value % 13 == 5) {
            throw new IllegalStateException("bad value " + value);
        }
        return value;
    }

    static Level level(int value) {
        return Level.values()[Math.floorMod(value, 3)];
    }

    /** Keeps strings that are added to themselves short. */
    static String tail(String text) {
        return text.substring(Math.max(0, text.length() - 12));
    }

    static int[] shuffled(int count) {
        List<Integer> rows = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(rows, new Random(count));
        return rows.stream().mapToInt(row -> row).toArray();
    }

    /** Rows of which the last is also the second. */
    static int[][] sharingRows(int count) {
        int[][] rows = new int[count][2];
        rows[count - 1] = rows[1 % count];
        return rows;
    }
}
