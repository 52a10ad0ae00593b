import situ.IntArray;
import situ.Situ;
import situ.SituException;

/** Prints whether a message names a method, to which names_test.sh gives a name past U+FFFF. */
public final class Names {
    private Names() {}

    public static void main(String[] args) {
        try {
            Situ.devices().get(0).call(() -> unusual(null));
        } catch (SituException failure) {
            System.out.println("named: " + failure.getMessage().contains("Names.unusual"));
        }
        unusual(IntArray.allocate(100));
    }

    private static int unusual(IntArray array) {
        if (array == null) {
            new Thread().start();
            return 0;
        }
        int sum = 0;
        for (int i = 0; i < 100; i++) {
            sum += array.get(i);
        }
        return sum;
    }
}
