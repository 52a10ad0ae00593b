package histogram;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import situ.Situ;

/** Counts words, each on the device that its hash picks. */
public class Histogram {
    static class Shard {
        private final Map<String, Integer> counts = new HashMap<>();

        void add(String word) {
            counts.merge(word, 1, Integer::sum);
        }

        int count(String word) {
            return counts.getOrDefault(word, 0);
        }
    }

    private final List<Shard> shards = Situ.map(Situ.devices(), device -> device.create(Shard.class));

    public void addAll(List<String> words) {
        Situ.batch(() -> words.forEach(word -> shardOf(word).add(word)));
    }

    public int count(String word) {
        return shardOf(word).count(word);
    }

    private Shard shardOf(String word) {
        return shards.get(Math.floorMod(word.hashCode(), shards.size()));
    }
}
