import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import situ.Situ;
import situ.Stats;

/**
 * A search engine's index. Each device indexes its share of the documents with the JDK's own collections, and
 * each query goes to all devices at once.
 *
 * <p>Usage: situ run examples/InvertedIndex.java [DOCUMENTS [QUERIES]]
 */
public class InvertedIndex {
    static final int VOCABULARY = 5_000;
    static final int WORDS_PER_DOCUMENT = 30;

    static class Index {
        private final Map<String, List<Integer>> postings = new HashMap<>();

        /** Documents must come in the order of their numbers. */
        void add(int document, String text) {
            for (String word : text.split(" ")) {
                List<Integer> documents = postings.computeIfAbsent(word, absent -> new ArrayList<>());
                if (documents.isEmpty() || documents.get(documents.size() - 1) != document) {
                    documents.add(document);
                }
            }
        }

        /** The documents that have both words. */
        int[] search(String first, String second) {
            List<Integer> candidates = postings.get(first);
            List<Integer> others = postings.get(second);
            if (candidates == null || others == null) {
                return new int[0];
            }
            int[] found = new int[candidates.size()];
            int count = 0;
            for (Integer document : candidates) {
                if (Collections.binarySearch(others, document) >= 0) {
                    found[count++] = document;
                }
            }
            return Arrays.copyOf(found, count);
        }
    }

    public static void main(String[] args) {
        int documents = args.length > 0 ? Integer.parseInt(args[0]) : 10_000;
        int queries = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        Random random = new Random(1);
        List<String> texts = IntStream.range(0, documents).mapToObj(i -> sentence(random)).toList();

        List<Index> shards = Situ.map(Situ.devices(), device -> device.create(Index.class));
        Situ.batch(() -> addAll(shards, texts));
        Index onHost = new Index();
        addAll(List.of(onHost), texts);

        Stats before = Situ.stats();
        long matches = 0;
        for (int i = 0; i < queries; i++) {
            String first = word(random);
            String second = word(random);
            List<int[]> parts = Situ.map(shards, shard -> shard.search(first, second));
            int[] found = parts.stream().flatMapToInt(Arrays::stream).sorted().toArray();
            if (!Arrays.equals(found, onHost.search(first, second))) {
                throw new AssertionError("the indexes differ for " + first + " and " + second);
            }
            matches += found.length;
        }
        Stats cost = Situ.stats().minus(before);
        System.out.printf("%,d documents indexed on %d devices%n", documents, shards.size());
        System.out.printf(
                "%,d queries, %,d matches, %d launches: every answer agrees with the host-only index%n",
                queries, matches, cost.launches());
    }

    static void addAll(List<Index> shards, List<String> texts) {
        for (int i = 0; i < texts.size(); i++) {
            shards.get(i % shards.size()).add(i, texts.get(i));
        }
    }

    static String sentence(Random random) {
        return String.join(" ", IntStream.range(0, WORDS_PER_DOCUMENT).mapToObj(i -> word(random)).toList());
    }

    /** As in real text, the n-th most common word is about n times rarer than the first. */
    static String word(Random random) {
        return Integer.toString((int) Math.pow(VOCABULARY, random.nextDouble()), Character.MAX_RADIX);
    }
}
