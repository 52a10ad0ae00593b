import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import situ.LongArray;

/** Finance: three questions about a log of trades, each a stream. */
public class Turnover {
    public static void main(String[] args) {
        LongArray trades = LongArray.open(Path.of(args[0], "trades.npy"));
        long count = trades.dim(0);

        long cents = LongStream.range(0, count)
                             .parallel()
                             .map(row -> trades.get((int) row, 2) * trades.get((int) row, 3))
                             .sum();
        boolean hasBlockTrade =
                LongStream.range(0, count).anyMatch(row -> trades.get((int) row, 3) > 1_000_000);
        Map<Long, Long> sharesBySymbol =
                IntStream.range(0, trades.dim(0))
                        .boxed()
                        .collect(Collectors.groupingBy(row
                                -> trades.get(row, 1),
                                TreeMap::new, Collectors.summingLong(row -> trades.get(row, 3))));

        System.out.println("turnover: " + cents / 100);
        System.out.println("a block trade: " + hasBlockTrade);
        System.out.println(
                "busiest: " + Collections.max(sharesBySymbol.entrySet(), Map.Entry.comparingByValue()));
    }
}
