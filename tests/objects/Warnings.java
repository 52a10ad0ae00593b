import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import situ.Situ;

/** Makes Situ warn of exactly what warnings.txt lists, though everything here happens twice. */
public final class Warnings {
    static int written;

    static final class Store {
        int[] kept = {1};

        void keep(int[] values) {
            kept = values;
        }

        int[] kept() {
            return kept;
        }

        void copy(int[] values) {
            kept = Arrays.copyOf(values, 1);
        }

        int[] copy() {
            return kept.clone();
        }

        int sum(int[] values) {
            return Arrays.stream(values).sum();
        }

        void write() {
            written++;
        }
    }

    private Warnings() {}

    @SuppressWarnings("unchecked")
    public static void main(String[] args) {
        Store store = Check.device(0).create(Store.class);
        List<int[]> list = Check.device(0).create(ArrayList.class);
        for (int i = 0; i < 2; i++) {
            store.copy(store.copy());
            store.keep(new int[] {store.sum(new int[2])});
            list.add(store.kept());
            store.kept[0]++;
            store.write();
            Situ.batch(() -> IntStream.range(0, 200).forEach(k -> list.add(null)));
            list.forEach(Collections.synchronizedList(new ArrayList<>())::add);
            int[] counts = new int[2];
            list.forEach(each -> counts[0]++);
            Situ.batch(() -> {
                Check.device(0).create(Filler.class).fill(counts);
                Check.equal(new int[] {7, 7}, counts);
            });
        }
    }

    /** Its lambda captures the array, which is not keeping it. */
    static final class Filler {
        void fill(int[] values) {
            IntStream.range(0, values.length).forEach(i -> values[i] = 7);
        }
    }
}
