import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import situ.Situ;

/** Functions whose host part meets what their queued calls read or write. */
final class Hazards {
    static int[] weights;

    static class Store {
        int total;

        int fill(int[] out, int value) {
            out[0] += value;
            return value;
        }

        void weigh() {
            total = 10 * total + weights[0];
        }

        int weight(int key) {
            return key * weights[0];
        }

        int compare(byte[] key) {
            return new String(key).length();
        }

        void pass(int[] values) {
            take(values);
        }

        void take(int[] values) {}
    }

    static final class Writer extends Store {
        @Override
        void take(int[] values) {
            values[0]++;
        }
    }

    private static final int[] INPUTS = IntStream.range(0, 40).toArray();

    private static final String NAME = String.valueOf(12);
    private static final List<int[]> ALIASES = new ArrayList<>();

    private Hazards() {}

    public static void theHostReadsWhatACallWrites() {
        Check.asOnHost(place -> {
            Store store = place.put(0, new Store());
            int[] out = new int[1];
            return Situ.map(INPUTS, k -> k % 2 == 0 ? store.fill(out, k) : out[0]);
        });
        Check.asOnHost(place -> {
            Store store = place.put(0, new Store());
            int[] out = new int[1];
            return Situ.map(List.of(1, 0), k -> k > 0 ? (Object) store.fill(out, k) : Arrays.toString(out));
        });
    }

    public static void theSameMethodRunsOnTheHost() {
        Check.asOnHost(place -> {
            List<Store> stores = List.of(place.put(0, new Store()), new Store());
            int[] out = new int[1];
            Situ.map(INPUTS, k -> stores.get(k % 2).fill(out, k));
            return out;
        });
    }

    public static void anOverrideWrites() {
        Check.asOnHost(place -> {
            Store store = place.put(0, new Writer());
            int[] values = new int[2];
            Situ.batch(() -> {
                store.pass(values);
                values[1] = values[0];
            });
            return values;
        });
    }

    public static void arraysThatTheHostLeavesAloneAreBatched() {
        Check.batchedAsOnHost(place -> {
            Store[] stores = {place.put(0, new Store()), place.put(1, new Store())};
            int[][] outs = new int[INPUTS.length][1];
            byte[] key = {'a', 'b'};
            Situ.map(INPUTS, k -> stores[k % 2].fill(outs[k], k));
            return new Object[] {outs, Situ.map(INPUTS, k -> stores[k % 2].compare(key))};
        });
    }

    public static void aNewArrayFromAStaticObjectIsNotStatic() {
        Check.batchedAsOnHost(place -> {
            Store store = place.put(0, new Store());
            weights = new int[] {3};
            Situ.batch(() -> {
                for (int i = 0; i < 200; i++) {
                    char[] letters = NAME.toCharArray();
                    letters[0] += (char) weights.length;
                    store.weigh();
                }
            });
            return store.total;
        });
    }

    public static void aStaticArrayChangesThroughAList() {
        Check.asOnHost(place -> {
            Store store = place.put(0, new Store());
            weights = new int[1];
            ALIASES.add(0, weights);
            Situ.batch(() -> {
                for (int i = 0; i < 3; i++) {
                    ALIASES.get(0)[0] += weights.length;
                    store.weigh();
                }
            });
            return store.total;
        });
    }

    public static void aStaticArrayChanges() {
        Check.asOnHost(place -> {
            Store store = place.put(0, new Store());
            int[] alias = new int[1];
            weights = alias;
            Situ.batch(() -> {
                for (int i = 0; i < 3; i++) {
                    weights[0]++;
                    store.weigh();
                }
            });
            Situ.batch(() -> {
                store.weigh();
                Arrays.fill(alias, 7);
            });
            return new Object[] {store.total, Situ.map(INPUTS, k -> store.weight(alias[0]++))};
        });
    }

    public static void readsReorderAMap() {
        Check.asOnHost(place -> {
            Store store = place.put(0, new Store());
            weights = new int[] {1};
            Map<Integer, Integer> recent = new LinkedHashMap<>(16, 0.75f, true);
            IntStream.range(0, 8).forEach(k -> recent.put(k, k));
            int[] oldest = Situ.map(
                    INPUTS, k -> store.weight(recent.get(k % 8)) + recent.keySet().iterator().next());
            return new Object[] {oldest, new ArrayList<>(recent.keySet())};
        });
    }
}
