import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Workloads that spend their time in the JDK's classes. */
final class Library {
    private Library() {}

    private record Item(int group, int weight) {}

    private static List<Item> items(int count) {
        Random random = new Random(3);
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            items.add(new Item(random.nextInt(100), random.nextInt()));
        }
        return items;
    }

    static long hashMap(int keys, int updates) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < updates; i++) {
            counts.merge((i * 0x9e3779b9 >>> 8) % keys, 1, Integer::sum);
        }
        return counts.hashCode();
    }

    static long treeMap(int keys, int updates) {
        Random random = new Random(4);
        Map<Integer, Integer> map = new TreeMap<>();
        for (int i = 0; i < updates; i++) {
            int key = random.nextInt(keys);
            if (map.putIfAbsent(key, i) != null) {
                map.remove(key);
            }
        }
        return map.hashCode();
    }

    static long sortObjects(int count) {
        List<Item> items = items(count);
        items.sort(Comparator.comparingInt(Item::group).thenComparingInt(Item::weight));
        return items.hashCode();
    }

    static long text(int words) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < words; i++) {
            text.append("word").append(i % 5_000).append(' ');
        }
        Map<String, Integer> places = new HashMap<>();
        for (String word : text.toString().split(" ")) {
            places.putIfAbsent(word, places.size());
        }
        return places.hashCode();
    }

    static long streams(int count, int passes) {
        List<Item> items = items(count);
        long sum = 0;
        for (int pass = 0; pass < passes; pass++) {
            int least = pass % 50;
            sum += items.stream()
                           .filter(item -> item.group() >= least)
                           .map(Item::weight)
                           .reduce(0, Integer::sum);
        }
        return sum;
    }
}
