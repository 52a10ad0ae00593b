import harness.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;
import situ.IntArray;
import situ.Situ;

/** Another process writes, cuts or replaces a file that is open. */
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
                Disk.refused(() -> broken.copyFrom(LENGTH / 2, new int[LENGTH / 2]), "cut.npy", "cut short");
            }
            IntArray.open(sound).close();
            other.close();
            Disk.refused(broken::close, "cut.npy", "cut short");
            Check.equal(new int[] {7}, Disk.load(sound));
            Check.equal(1000L, Files.size(cut));
        }
    }

    public static void aFileThatWasSavedSmallerWorksWhenOpenedAgain() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), Disk.filled(3 * LENGTH, 1));
        try (IntArray untouched = IntArray.open(file)) {
            Check.equal(1, untouched.get(0));
            IntArray written = IntArray.open(Disk.save(file, Disk.filled(2 * LENGTH, 2)));
            written.set(0, 3);
            Situ.fence();
            try (IntArray fresh = IntArray.open(Disk.save(file, new int[LENGTH]))) {
                fresh.set(LENGTH - 1, 4);
                Disk.refused(() -> written.set(1, 5), "cut short");
                Disk.refused(() -> untouched.get(LENGTH), "cut short");
                Disk.onDevices(() -> fillEvens(fresh, 1));
                Check.equal(LENGTH / 2 + 4L, Disk.sum(fresh));
                Disk.refused(written::close, "cut short");
            }
        }
        Check.equal(LENGTH / 2 + 4, IntStream.of(Disk.load(file)).sum());
    }

    public static void aWriteThatWasCutOffStaysTheOldArraysFailure() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), new int[LENGTH]);
        IntArray old = IntArray.open(file);
        old.set(0, 1);
        try (IntArray fresh = IntArray.open(Disk.save(file, 2, 2))) {
            fresh.set(1, 3);
        }
        Disk.refused(old::close, "cut short");
        Check.equal(new int[] {2, 3}, Disk.load(file));
    }

    private static void replace(Path file) throws IOException {
        Files.move(Disk.save(file.resolveSibling("other"), 8), file, StandardCopyOption.ATOMIC_MOVE);
    }

    public static void writesToAReplacedFileAreSaidToBeLost() throws IOException {
        Path folder = Disk.newFolder();
        for (String name : new String[] {"a0", "s{node}"}) {
            IntArray.create(folder.resolve(name), 1).close();
            IntArray array = IntArray.open(folder.resolve(name));
            replace(folder.resolve(name.replace("{node}", "0")));
            array.set(0, 1);
            Disk.refused(array::close, name, "another file has taken its name");
        }
    }

    private static void losesNothingBy(Path file, Check.Action fate) throws Exception {
        try (IntArray array = IntArray.open(Disk.save(file, 1, 2))) {
            array.set(0, 3);
            fate.run();
            array.set(1, 4);
            Check.equal(new int[] {3, 4}, array.toArray());
        }
    }

    public static void otherFatesOfAFileLoseNothing() throws Exception {
        Path folder = Disk.newFolder();
        Path file = folder.resolve("a.npy");
        losesNothingBy(file, () -> Files.delete(file));
        losesNothingBy(file, () -> IntArray.create(file, 1).close());
        losesNothingBy(file, () -> {
            IntArray.create(file, 1).close();
            replace(file);
        });
        losesNothingBy(file, () -> {
            Files.move(file, folder.resolve("moved"));
            replace(file);
        });
        try (IntArray onlyRead = IntArray.open(Disk.save(file, 1))) {
            replace(file);
            Check.equal(1, onlyRead.get(0));
        }
    }
}
