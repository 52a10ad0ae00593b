import java.util.ArrayList;
import java.util.List;
import situ.IntArray;

/** Moves known amounts for known reasons. Each comment names a line for why_test.sh. Usage: Causes LENGTH */
public class Causes {
    static volatile int last;

    public static void main(String[] arguments) {
        int length = Integer.parseInt(arguments[0]);
        IntArray large = IntArray.allocate(4 * length);
        IntArray small = IntArray.allocate(length);
        IntArray written = IntArray.allocate(2 * length);
        for (int i = 0; i < length; i++) { // filling
            large.set(i, i);
        }
        for (int part = 0; part < 2; part++) { // printing
            System.out.println("part " + part);
            scan(large, 2 * length * part, 2 * length);
        }
        int[] copy = small.toArray(); // copying
        for (int i = 0; i < copy.length; i++) { // plain
            copy[i]++;
        }
        List<int[]> kept = new ArrayList<>();
        for (int i = 0; i < written.dim(0); i++) { // writing
            written.set(i, last);
            if (i == 7) {
                kept.add(new int[i]);
            }
        }
        System.out.println(written.get(0) + kept.size());
    }

    static void scan(IntArray values, int first, int count) {
        for (int i = first; i < first + count; i++) { // scanning
            last = values.get(i);
        }
    }
}
