import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.TreeMap;
import situ.DoubleArray;

/** Finance: each stock's worst ten-day loss in a hundred, by resampling its daily returns. */
public class ValueAtRisk {
    private final DoubleArray prices;
    private final Random random = new Random(2024);

    ValueAtRisk(DoubleArray prices) {
        this.prices = prices;
    }

    double of(int stock) {
        double[] returns = new double[prices.dim(1) - 1];
        Arrays.setAll(returns, day -> Math.log(prices.get(stock, day + 1) / prices.get(stock, day)));
        double[] outcomes = new double[500];
        for (int trial = 0; trial < outcomes.length; trial++) {
            for (int day = 0; day < 10; day++) {
                outcomes[trial] += returns[random.nextInt(returns.length)];
            }
        }
        Arrays.sort(outcomes);
        return -Math.expm1(outcomes[outcomes.length / 100]);
    }

    public static void main(String[] args) {
        ValueAtRisk risk = new ValueAtRisk(DoubleArray.open(Path.of(args[0], "prices.npy")));
        TreeMap<Double, Integer> riskiest = new TreeMap<>();
        for (int stock = 0; stock < risk.prices.dim(0); stock++) {
            riskiest.put(risk.of(stock), stock);
            if (riskiest.size() > 5) {
                riskiest.pollFirstEntry();
            }
        }
        System.out.println(riskiest.descendingMap() + "; next draw " + risk.random.nextInt(1000));
    }
}
