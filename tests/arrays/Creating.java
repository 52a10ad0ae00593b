import harness.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import situ.ByteArray;
import situ.IntArray;
import situ.Situ;

/** A created file replaces the old one in one step, at its close. */
public final class Creating {
    private Creating() {}

    public static void theOldFileStaysUntilTheClose() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Disk.save(folder.resolve("a.npy"), Disk.filled(500, 3));
        try (IntArray in = IntArray.open(file)) {
            try (IntArray out = IntArray.create(file, 500)) {
                for (int i = 0; i < 500; i++) {
                    out.set(i, 2 * in.get(i));
                }
                Situ.fence();
                Check.equal(Disk.filled(500, 3), Disk.load(file));
                Check.that(Disk.names(folder).get(1).startsWith("a.npy.unfinished-"));
            }
            Check.equal(1500L, Disk.sum(in));
        }
        Check.equal(Disk.filled(500, 6), Disk.load(file));
        Check.equal(List.of("a.npy"), Disk.names(folder));
    }

    public static void anOpenByAnySpellingFindsTheNewOne() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Disk.save(folder.resolve("a.npy"), 9);
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of(".")).resolve("a.npy");
        IntArray created = IntArray.create(file, 2);
        created.set(0, 1);
        try (IntArray same = IntArray.open(link.toAbsolutePath())) {
            Check.equal(1, same.get(0));
        }
        Check.equal(new int[] {9}, Disk.load(file));
        try (ByteArray bytes = ByteArray.openRaw(link)) {
            bytes.set(Disk.HEADER_BYTES + 4, (byte) 2);
            created.close();
            Check.equal(new int[] {1, 2}, Disk.load(file));
            bytes.set(Disk.HEADER_BYTES, (byte) 3);
        }
        Check.equal(new int[] {3, 2}, Disk.load(file));
    }

    public static void theLaterOfTwoWinsInEitherOrder() throws IOException {
        Path folder = Disk.newFolder();
        Path file = folder.resolve("a.npy");
        for (boolean isInOrder : new boolean[] {true, false}) {
            IntArray earlier = IntArray.create(file, 1);
            IntArray later = IntArray.create(file, 2);
            earlier.set(0, 1);
            later.set(0, 2);
            (isInOrder ? earlier : later).close();
            Check.equal(isInOrder ? new int[] {1} : new int[] {2, 0}, Disk.load(file));
            try (IntArray opened = IntArray.open(file)) {
                Check.equal(2, opened.get(0));
            }
            (isInOrder ? later : earlier).close();
            Check.equal(new int[] {2, 0}, Disk.load(file));
            Check.equal(List.of("a.npy"), Disk.names(folder));
        }
    }

    public static void aLinkAndThePermissionsAreKept() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Files.createDirectory(folder.resolve("data")).resolve("a.npy");
        Path link = Files.createSymbolicLink(folder.resolve("link.npy"), Path.of("data/a.npy"));
        IntArray.create(link, 1).close();
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw----rw-"));
        IntArray.create(link, 3).close();
        Check.that(Files.isSymbolicLink(link));
        Check.equal(new int[3], Disk.load(file));
        Check.equal("rw----rw-", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }

    public static void theLongestNameWillDo() throws IOException {
        Path folder = Disk.newFolder();
        IntArray.create(folder.resolve("n".repeat(255)), 1).close();
        Disk.refused(() -> IntArray.create(folder.resolve("n".repeat(256)), 1), "too long");
        Check.equal(List.of("n".repeat(255)), Disk.names(folder));
    }

    public static void aRefusalLeavesNothing() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Disk.save(folder.resolve("a.npy"), 9);
        Disk.refused(() -> IntArray.create(file, 1 << 30, 1 << 29), "a.npy");
        Disk.refused(() -> IntArray.create(folder, 1), "not a regular file");
        Check.that(file.toFile().setReadOnly());
        Disk.refused(() -> IntArray.create(file, 1), "a.npy", "read-only");
        Check.equal(new int[] {9}, Disk.load(file));
        Check.equal(List.of("a.npy"), Disk.names(folder));
    }

    public static void aFailedCloseLeavesTheOldFile() throws IOException {
        Path folder = Disk.newFolder();
        Path file = Disk.save(folder.resolve("a.npy"), 9);
        IntArray created = IntArray.create(file, 5000);
        created.set(4000, 1);
        Disk.cut(folder.resolve(Disk.names(folder).get(1)), 1000);
        Disk.refused(created::close, "a.npy", "cut short");
        Check.equal(List.of("a.npy"), Disk.names(folder));
        try (IntArray opened = IntArray.open(file)) {
            Check.equal(new int[] {9}, opened.toArray());
        }
    }

    public static void aWholeFileThatCannotBeRenamedIsKept() throws IOException {
        Path folder = Disk.newFolder();
        IntArray created = IntArray.create(folder.resolve("a.npy"), 2);
        created.set(1, 5);
        Files.createDirectory(folder.resolve("a.npy"));
        Disk.refused(created::close, "keeps its unfinished name", "a.npy.unfinished-", "Is a directory");
        Check.equal(new int[] {0, 5}, Disk.load(folder.resolve(Disk.names(folder).get(1))));
    }

    public static void aShardThatCannotBeRenamedBringsBackAllOldOnes() throws IOException {
        Path folder = Disk.newFolder();
        for (int shard = 0; shard < 7; shard++) {
            Disk.save(folder.resolve("s" + shard), shard);
        }
        List<String> old = Disk.names(folder);
        IntArray created = IntArray.create(folder.resolve("s{node}"), 40);
        Files.delete(folder.resolve(Disk.names(folder).get(1)));
        Disk.refused(created::close, "s0.unfinished-", "No such file");
        Check.equal(old, Disk.names(folder));
        try (IntArray opened = IntArray.open(folder.resolve("s{node}"))) {
            Check.equal(new int[] {0, 1, 2, 3, 4, 5, 6}, opened.toArray());
        }
    }

    public static void aShapeMayBeThatOfAnotherArray() throws IOException {
        Path file = Disk.newFolder().resolve("a.npy");
        long[] shape = {3, 5};
        try (IntArray first = IntArray.allocate(shape);
                IntArray created = IntArray.create(file, first.shape());
                IntArray part = IntArray.openRawAt(file, Disk.HEADER_BYTES, created.shape());
                IntArray whole = IntArray.openRaw(file, new long[] {Disk.HEADER_BYTES / 4 + 15})) {
            created.set(2, 4, 7);
            Check.equal(7, part.get(2, 4));
            Check.equal(7, whole.get(whole.length() - 1));
        }
        Check.fails(
                NegativeArraySizeException.class, () -> IntArray.allocate(new long[] {-1L << 32}), "shape");
        Disk.refused(() -> IntArray.create(file, new long[] {Long.MAX_VALUE}), "limit");
    }
}
