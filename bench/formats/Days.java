import java.nio.file.Path;
import situ.FloatArray;
import situ.Situ;

/**
 * Usage: Days PATTERN. Prints a count over those files, and then the seconds and messages of opening them.
 */
public final class Days {
    private Days() {}

    public static void main(String[] arguments) {
        long start = System.nanoTime();
        try (FloatArray u = FloatArray.concatenate(Path.of(arguments[0]), "u")) {
            double seconds = (System.nanoTime() - start) / 1e9;
            long messages = Situ.stats().messages();
            Scans.print(Scans.count(u));
            Scans.print(seconds, messages);
        }
    }
}
