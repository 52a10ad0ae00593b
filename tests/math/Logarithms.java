import situ.DoubleArray;

/** A loop that `--math host` keeps on the host. */
public final class Logarithms {
    public static void main(String[] args) {
        DoubleArray values = DoubleArray.allocate(100_000);
        double sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += Math.log(1 + values.get(i));
        }
        System.out.println(sum);
    }
}
