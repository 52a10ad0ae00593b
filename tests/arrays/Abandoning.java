import harness.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** A created array that an exception closes, or that is discarded, harms no old file. */
@SuppressWarnings("try")
public final class Abandoning {
    private Abandoning() {}

    private static void fail() {
        throw new IllegalStateException("the body failed");
    }

    private static void throwsFromBody(Check.Action action) {
        Check.fails(IllegalStateException.class, action, "the body failed");
    }

    private static void failAfterWrite(Path file) {
        try (IntArray out = IntArray.create(file, 2)) {
            out.set(0, 1);
            fail();
        }
    }

    private static <T extends AutoCloseable> void failWith(T resource) throws Exception {
        try (resource) {
            fail();
        }
    }

    private static void failWithAll(Path[] files) throws Exception {
        try (ByteArray bytes = ByteArray.create(files[0], 1);
                ShortArray shorts = ShortArray.create(files[1], 1); IntArray none = null;
                LongArray longs = LongArray.create(files[2], 1);
                FloatArray floats = FloatArray.create(files[3], 1);
                DoubleArray doubles = DoubleArray.create(files[4], 1);
                AutoCloseable plain = IntArray.create(files[5], 1);
                var either = none == null ? IntArray.create(files[6], 1) : bytes) {
            failWith(IntArray.create(files[7], 1));
        }
    }

    private static int[] opened(Path file) {
        try (IntArray array = IntArray.open(file)) {
            return array.toArray();
        }
    }

    public static void theOldFileStaysAndTheNewOneIsKept() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Disk.save(folder.resolve("a.npy"), 9);
        throwsFromBody(() -> failAfterWrite(file));
        Check.equal(new int[] {9}, opened(file));
        Check.equal(new int[] {1, 0}, Disk.load(folder.resolve(Disk.names(folder).get(1))));
    }

    public static void withNothingToHarmItTakesItsName() throws IOException {
        Path folder = Disk.newFolder();
        for (Path file : List.of(folder.resolve("new"), Files.createFile(folder.resolve("empty")))) {
            throwsFromBody(() -> failAfterWrite(file));
            Check.equal(new int[] {1, 0}, Disk.load(file));
        }
        Check.equal(List.of("empty", "new"), Disk.names(folder));
    }

    public static void anEarlierCreateAndOldShardsStayToo() throws IOException {
        Path folder = Disk.newFolder();
        try (IntArray earlier = IntArray.create(folder.resolve("a.npy"), 1)) {
            earlier.set(0, 9);
            throwsFromBody(() -> failAfterWrite(folder.resolve("a.npy")));
        }
        Check.equal(new int[] {9}, Disk.load(folder.resolve("a.npy")));
        Disk.save(folder.resolve("s0"), 8);
        throwsFromBody(() -> failAfterWrite(folder.resolve("s{node}")));
        Check.equal(new int[] {8}, opened(folder.resolve("s{node}")));
    }

    public static void everyFormOfResourceIsTold() throws IOException {
        Path folder = Disk.newFolder();
        Path[] files = new Path[8];
        for (int i = 0; i < files.length; i++) {
            files[i] = Disk.save(folder.resolve("" + i), 9);
        }
        throwsFromBody(() -> failWithAll(files));
        for (Path file : files) {
            Check.equal(new int[] {9}, Disk.load(file));
        }
    }

    public static void aCloseThatTheProgramMeansReplaces() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), 9);
        RuntimeException failures = new IllegalStateException();
        IntArray out = IntArray.create(file, 2);
        try {
            out.close();
        } catch (Throwable failure) {
            failures.addSuppressed(failure);
            throw failures;
        }
        Check.equal(new int[2], Disk.load(file));
        throwsFromBody(() -> {
            try (IntArray early = IntArray.create(file, 3)) {
                early.close();
                fail();
            }
        });
        Check.equal(new int[3], Disk.load(file));
    }

    public static void discardRemovesOnlyACreatedFileThatIsOpen() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Disk.save(folder.resolve("a.npy"), 9);
        for (String name : List.of("a.npy", "new.npy", "s{node}")) {
            try (IntArray out = IntArray.create(folder.resolve(name), 5);
                    IntArray view = IntArray.open(folder.resolve(name))) {
                view.set(0, 1);
                out.discard();
                Check.fails(IllegalStateException.class, () -> out.get(0), "closed");
            }
        }
        Check.equal(List.of("a.npy"), Disk.names(folder));
        Check.equal(new int[] {9}, opened(file));
        IntArray out = IntArray.create(file, 2);
        out.close();
        out.discard();
        IntArray opened = IntArray.open(file);
        opened.set(1, 4);
        opened.discard();
        Check.equal(new int[] {0, 4}, Disk.load(file));
    }
}
