import harness.Check;
import java.nio.file.Path;
import situ.ByteArray;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** The archives of numpy_files.py that need Zip64, for devices that read files. */
public final class LargeArchives {
    private LargeArchives() {}

    public static void membersLiePastTwoAndFourGibibytes() {
        for (String name : new String[] {"over-2", "over-4"}) {
            try (ByteArray large = ByteArray.open(Path.of("large.npz"), name);
                    IntArray after = IntArray.open(Path.of("large.npz"), "after-" + name)) {
                Check.equal(((name.charAt(5) - '0') * 1L << 30) + 8, large.length());
                Check.equal((byte) 7, large.get(large.length() - 1));
                Check.equal(34, after.get(4, 6));
            }
        }
    }

    public static void membersAreMoreThanSixteenBitsCount() {
        Check.equal(new int[] {69_999}, IntArray.open(Path.of("many.npz"), "69999").toArray());
        Stats before = Situ.stats();
        for (int number = 0; number < 70_000; number += 700) {
            Check.equal(number, IntArray.open(Path.of("many.npz"), "" + number).get(0));
        }
        Check.that(Situ.stats().minus(before).bytesFromDevice() < 1 << 20); // The directory alone has more.
    }
}
