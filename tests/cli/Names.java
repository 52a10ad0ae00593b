import situ.IntArray;
import situ.Situ;
import situ.SituException;

/** Has a method whose name lies past U+FFFF, and prints whether messages about it arrive whole. */
public final class Names {
    private Names() {}

    public static void main(String[] args) {
        try {
            Situ.devices().get(0).call(() -> 𠮷(null));
        } catch (SituException failure) {
            System.out.println("named: " + failure.getMessage().contains("Names.𠮷"));
        }
        𠮷(IntArray.allocate(100));
    }

    private static int 𠮷(IntArray array) {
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
