import java.nio.file.Path;
import situ.IntArray;
import situ.Situ;

/** Does something for each part of the report. The test knows the numbers of its lines. */
public final class Shop {
    private final int[] prices = new int[64];

    int total(int rounds) {
        int total = 0;
        for (int i = 0; i < rounds; i++) {
            total += prices[(total + i) & 63] + 1;
        }
        return total;
    }

    static long sum(IntArray sales) {
        long sum = 0;
        for (int i = 0; i < sales.dim(0); i++) {
            sum += sales.get(i);
        }
        return sum;
    }

    public static void main(String[] args) {
        Shop shop = Situ.devices().get(1).create(Shop.class);
        for (int i = 0; i < 1200; i++) {
            shop.total(1);
        }
        Situ.map(new int[] {5000, 6000, 7000}, rounds -> shop.total(rounds));
        try (IntArray sales = IntArray.create(Path.of(args[0]), 4096)) {
            sales.set(7, 42);
            System.out.println(sum(sales) + sales.get(9));
        }
    }
}
