import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import situ.ByteArray;

/** Genomics: the commonest words of five bases, in a map keyed by strings. */
public class Kmers {
    public static void main(String[] args) {
        ByteArray genome = ByteArray.open(Path.of(args[0], "genome.npy"));
        int k = 5;
        Map<String, Integer> counts = new HashMap<>();
        for (long start = 0; start + k <= genome.length(); start += k) {
            StringBuilder word = new StringBuilder();
            for (int i = 0; i < k; i++) {
                word.append((char) genome.get(start + i));
            }
            if (word.indexOf("N") < 0) {
                String key = word.toString();
                counts.put(key, counts.getOrDefault(key, 0) + 1);
            }
        }
        System.out.println(counts.size() + " different words");
        counts.entrySet()
                .stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(5)
                .forEach(System.out::println);
    }
}
