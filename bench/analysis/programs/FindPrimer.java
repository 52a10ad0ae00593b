import java.nio.file.Path;
import situ.ByteArray;

/** Genomics: the first place where a primer binds with at most two mismatches. */
public class FindPrimer {
    record Site(long position, int mismatches, String bases) {}

    static Site find(ByteArray genome, String primer, int allowed) {
    positions:
        for (long at = 0; at + primer.length() <= genome.length(); at++) {
            int mismatches = 0;
            for (int i = 0; i < primer.length(); i++) {
                if (genome.get(at + i) != primer.charAt(i) && ++mismatches > allowed) {
                    continue positions;
                }
            }
            byte[] bases = new byte[primer.length()];
            genome.copyTo(at, bases);
            return new Site(at, mismatches, new String(bases));
        }
        return null;
    }

    public static void main(String[] args) {
        try (ByteArray genome = ByteArray.open(Path.of(args[0], "genome.npy"))) {
            System.out.println(find(genome, "AGAGTTTGATCCTGGCTCAGGATG", 2));
        }
    }
}
