import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import situ.LongArray;

/** Finance: open, high, low and close for each symbol and hour, in a map keyed by records. */
public class HourlyBars {
    record Key(int symbol, int hour) {}

    static class Bar {
        long open, high, low = Long.MAX_VALUE, close, volume;

        void add(long price, long shares) {
            open = volume == 0 ? price : open;
            high = Math.max(high, price);
            low = Math.min(low, price);
            close = price;
            volume += shares;
        }

        @Override
        public String toString() {
            return open + "/" + high + "/" + low + "/" + close + " x " + volume;
        }
    }

    public static void main(String[] args) {
        LongArray trades = LongArray.open(Path.of(args[0], "trades.npy"));
        Map<Key, Bar> bars = new HashMap<>();
        long[] trade = new long[4];
        for (long first = 0; first < trades.length(); first += trade.length) {
            trades.copyTo(first, trade);
            Key key = new Key((int) trade[1], (int) (trade[0] / 3_600_000));
            bars.computeIfAbsent(key, unused -> new Bar()).add(trade[2], trade[3]);
        }
        System.out.println(
                bars.size() + " bars, " + bars.values().stream().mapToLong(bar -> bar.close).sum());
        for (int hour = 0; hour < 6; hour++) {
            System.out.println(bars.get(new Key(17, hour)));
        }
    }
}
