package programs;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.collections4.bag.HashBag;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.commons.collections4.trie.PatriciaTrie;

/** The JDK's own classes, and a library that was not written for Situ. */
public class Library {
    int size = 60;
    String text = " the quick brown fox, the lazy dog \u00e9\u4e16 ";

    public Object strings() {
        return new Object[] {text.trim(), text.indexOf("fox"), text.lastIndexOf('e'), text.substring(5, 10),
                text.hashCode(), text.replace('o', '0'), text.compareTo(" the"), text.split(" ").length,
                text.startsWith(" t"), text.toCharArray()};
    }

    public String builder() {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < size; i += 7) {
            builder.append(i).append(text.charAt(i % text.length()));
        }
        return builder.insert(2, 1L << 40).reverse().deleteCharAt(1).toString();
    }

    public Object boxes() {
        return new Object[] {Integer.toString(-size), Long.toHexString(-size), Integer.parseInt("-" + size),
                Double.toString(size / 7.0), Float.toString(size * 1e9f),
                Integer.valueOf(size) == Integer.valueOf(60), Character.isDigit(text.charAt(1)),
                Long.valueOf(size).hashCode()};
    }

    public Object randomAndSorting() {
        Random random = new Random(size);
        int[] numbers = new int[size];
        Arrays.setAll(numbers, i -> random.nextInt(1000));
        Arrays.sort(numbers);
        return new Object[] {Arrays.toString(numbers), Arrays.binarySearch(numbers, 500), random.nextLong(),
                random.nextDouble()};
    }

    public Object arrayList() {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            list.add(i / 2, i * 37 % 101);
        }
        list.removeIf(n -> n % 3 == 0);
        list.sort(Comparator.reverseOrder());
        return list;
    }

    public Object hashMap() {
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < size; i++) {
            counts.merge("k" + i * i % 37, i, Integer::sum);
        }
        counts.remove("k1");
        return counts;
    }

    public Object treeMap() {
        TreeMap<Long, Integer> map = new TreeMap<>();
        for (int i = 0; i < size; i++) {
            map.put(i * 7919L % 211, i);
            map.remove(i * 3L);
        }
        return new Object[] {map.firstKey(), map.ceilingKey(100L), map.subMap(50L, 120L).toString()};
    }

    public Object queuesAndBits() {
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        ArrayDeque<Integer> deque = new ArrayDeque<>();
        BitSet bits = new BitSet();
        for (int i = 0; i < size; i++) {
            heap.add(i * 53 % 97);
            deque.addFirst(i % 3 == 0 ? heap.poll() : i);
            bits.flip(deque.peekFirst() * 3);
        }
        return new Object[] {
                heap.peek(), deque.pollLast(), deque.size(), bits.cardinality(), bits.toLongArray()};
    }

    public Object streams() {
        return IntStream.range(0, size)
                .filter(n -> n % 7 == 1)
                .mapToObj(n -> "n" + n)
                .collect(Collectors.joining("+"));
    }

    public Object modifiedWhileIterating() {
        List<String> list = new ArrayList<>(List.of("a", "b", "c"));
        for (String item : list) {
            list.add(item);
        }
        return list;
    }

    public Object commonsCollections() {
        LRUMap<Integer, Integer> recent = new LRUMap<>(5);
        HashBag<String> bag = new HashBag<>();
        PatriciaTrie<Integer> trie = new PatriciaTrie<>();
        for (String word : text.trim().split(" ")) {
            recent.put(word.hashCode() % 7, word.length());
            bag.add(word);
            trie.put(word, word.length());
        }
        return new Object[] {recent.toString(), bag.getCount("the"), trie.firstKey(), trie.get("quick")};
    }
}
