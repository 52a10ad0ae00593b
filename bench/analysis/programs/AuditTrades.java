import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import situ.LongArray;

/** Finance: checks a log of trades, up to the first bad one. */
public class AuditTrades {
    @SuppressWarnings("serial")
    static class BadTrade extends Exception {
        final int row;

        BadTrade(int row, String reason) {
            super("row " + row + ": " + reason);
            this.row = row;
        }
    }

    public static void main(String[] args) {
        LongArray trades = LongArray.open(Path.of(args[0], "trades.npy"));
        Set<Long> symbols = new HashSet<>();
        long turnover = 0, lastTime = 0;
        try {
            for (int row = 0; row < trades.dim(0); row++) {
                long time = trades.get(row, 0), price = trades.get(row, 2), shares = trades.get(row, 3);
                if (time < lastTime) {
                    throw new BadTrade(row, "time goes back by " + (lastTime - time) + " ms");
                }
                symbols.add(trades.get(row, 1));
                turnover = Math.addExact(turnover, Math.multiplyExact(price, shares));
                lastTime = time;
            }
            System.out.println("all trades are good");
        } catch (BadTrade bad) {
            System.out.println(bad.getMessage() + "; symbol " + trades.get(bad.row, 1));
        }
        System.out.println(symbols.size() + " symbols, " + turnover + " cents, until " + lastTime);
    }
}
