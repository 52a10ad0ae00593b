import java.nio.file.Path;
import java.util.BitSet;
import situ.ByteArray;

/** Genomics: the share of G and C, and the letters that occur, from the array's own stream. */
public class BaseContent {
    static boolean isStrong(int base) {
        return base == 'G' || base == 'C';
    }

    public static void main(String[] args) {
        try (ByteArray genome = ByteArray.open(Path.of(args[0], "genome.npy"))) {
            long known = genome.stream().filter(base -> base != 'N').count();
            long strong = genome.stream().parallel().filter(BaseContent::isStrong).count();
            BitSet letters = genome.stream().collect(BitSet::new, BitSet::set, BitSet::or);
            System.out.println("G and C: " + (double) strong / known);
            System.out.println("unknown: " + (genome.length() - known));
            System.out.println("letters: " + letters);
        }
    }
}
