import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;
import situ.IntArray;
import situ.Situ;

/** Another process writes or cuts a file that is open. */
public final class Neighbours {
    private static final int LENGTH = 4000;

    private Neighbours() {}

    private static void fillEvens(IntArray array, int value) {
        for (int i = 0; i < LENGTH / 2; i++) {
            array.set(2 * i, value);
        }
    }

    public static void writesBetweenThoseOfALoopSurvive() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), new int[LENGTH]);
        try (IntArray array = IntArray.open(file)) {
            for (int i = 1; i < LENGTH; i += 2) {
                if (i == LENGTH / 2 + 1) {
                    Disk.onDevices(() -> fillEvens(array, 1));
                }
                Disk.patch(file, i, 2);
            }
        }
        Check.equal(IntStream.range(0, LENGTH).map(i -> 1 + i % 2).toArray(), Disk.load(file));
    }

    public static void aLoopMayWriteTheValueThatWasThereAtTheOpen() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), new int[LENGTH]);
        try (IntArray array = IntArray.open(file)) {
            for (int round = 0; round < 2; round++) {
                Disk.patch(file, 10, 5);
                Disk.onDevices(() -> fillEvens(array, 0));
                Situ.fence();
                Check.equal(new int[LENGTH], Disk.load(file));
            }
        }
    }

    public static void aSecondFenceWritesNothing() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), new int[LENGTH]);
        try (IntArray array = IntArray.open(file)) {
            Disk.onDevices(() -> fillEvens(array, 1));
            Situ.fence();
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            Situ.fence();
            Check.equal(0L, Files.getLastModifiedTime(file).toMillis());
        }
    }

    public static void aCutFileIsNotRegrownAndHoldsUpNoOther() throws IOException {
        for (int way = 0; way < 3; way++) {
            Path folder = Disk.newFolder();
            Path cut = Disk.save(folder.resolve("cut.npy"), Disk.filled(LENGTH, 1));
            Path sound = Disk.save(folder.resolve("sound.npy"), 0);
            IntArray broken = IntArray.open(cut);
            IntArray other = IntArray.open(sound);
            if (way == 0) {
                Disk.onDevices(() -> fillEvens(broken, 2));
            } else {
                broken.set(LENGTH - 1, 2);
            }
            Disk.cut(cut, 1000);
            other.set(0, 7);
            if (way == 1) {
                Disk.refused(Situ::fence, "cut.npy", "cut short");
                Check.equal(new int[] {7}, Disk.load(sound));
            } else if (way == 2) {
                Disk.refused(() -> broken.copyFrom(LENGTH - 2, new int[2]), "cut.npy", "cut short");
            }
            IntArray.open(sound).close();
            other.close();
            Disk.refused(broken::close, "cut.npy", "cut short");
            Check.equal(new int[] {7}, Disk.load(sound));
            Check.equal(1000L, Files.size(cut));
        }
    }
}
