import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import situ.ByteArray;

/** Genomics: long open reading frames, translated with a static table and counted in static fields. */
public class ReadingFrames {
    static final String AMINO_ACIDS = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG";
    static final int[] CODE = new int[128];
    static final List<String> PROTEINS = new ArrayList<>();
    static ByteArray genome;
    static long stops;

    static {
        for (int i = 0; i < 4; i++) {
            CODE["TCAG".charAt(i)] = i;
        }
    }

    static char translate(long at) {
        return AMINO_ACIDS.charAt(
                16 * CODE[genome.get(at)] + 4 * CODE[genome.get(at + 1)] + CODE[genome.get(at + 2)]);
    }

    public static void main(String[] args) {
        genome = ByteArray.open(Path.of(args[0], "genome.npy"));
        StringBuilder protein = new StringBuilder();
        for (long at = 0; at + 3 <= genome.length(); at += 3) {
            char acid = genome.get(at) == 'N' ? '*' : translate(at);
            if (acid == '*') {
                stops++;
                if (protein.length() >= 150) {
                    PROTEINS.add(at + ":" + protein);
                }
                protein.setLength(0);
            } else if (acid == 'M' || protein.length() > 0) {
                protein.append(acid);
            }
        }
        System.out.println(stops + " stops, " + PROTEINS.size() + " proteins, hash " + PROTEINS.hashCode());
        System.out.println(PROTEINS.get(0));
    }
}
