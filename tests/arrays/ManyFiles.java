import harness.Check;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import situ.IntArray;

/** More arrays are open than the process has descriptors. */
public final class ManyFiles {
    private static final int COUNT = 400;

    private ManyFiles() {}

    public static void eachKeepsItsFile() throws IOException {
        Path folder = Disk.newFolder();
        List<IntArray> old = new ArrayList<>();
        List<IntArray> created = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            old.add(IntArray.open(Disk.save(folder.resolve(i + ".npy"), i, i)));
            created.add(IntArray.create(folder.resolve(i + ".npy"), 2));
        }
        IntArray again = IntArray.open(folder.resolve(COUNT - 1 + ".npy"));
        for (int i = 0; i < COUNT; i++) {
            Disk.fill(created.get(i), 0, 2, -i);
            created.get(i).close();
            Check.equal(new int[] {-i, -i}, Disk.load(folder.resolve(i + ".npy")));
        }
        for (int i = 0; i < COUNT; i++) {
            Check.equal(2L * i, Disk.sum(old.get(i)));
            Check.equal(i, old.get(i).get(1));
        }
        again.set(0, 1);
        again.close();
        Check.equal(1, Disk.load(folder.resolve(COUNT - 1 + ".npy"))[0]);
        Check.equal(COUNT, Disk.names(folder).size());

        Path cut = Disk.save(folder.resolve("cut.npy"), 1, 2, 3);
        IntArray broken = IntArray.open(cut);
        broken.set(2, 1);
        Disk.cut(cut, Disk.HEADER_BYTES);
        Disk.refused(broken::close, "cut short");
        Check.equal((long) Disk.HEADER_BYTES, Files.size(cut));
        old.forEach(IntArray::close);
    }

    public static void aViewOutlastsTheRenamingOfItsFile() throws Exception {
        Path folder = Disk.newFolder();
        List<IntArray> others = new ArrayList<>();
        for (int i = 0; i < COUNT / 2; i++) {
            others.add(IntArray.open(Disk.save(folder.resolve(i + ".npy"), i)));
        }
        for (int round = 0; round < 50; round++) {
            IntArray created = IntArray.create(folder.resolve("a.npy"), 1);
            try (IntArray header = IntArray.openRawAt(folder.resolve("a.npy"), 0, 1)) {
                int[] first = header.toArray();
                CompletableFuture<Void> closing = CompletableFuture.runAsync(created::close);
                while (!closing.isDone()) {
                    Check.equal(first, header.toArray());
                }
                closing.get();
            }
        }
        others.forEach(IntArray::close);
    }

    public static void partsOfOneFileShareItsDescriptor() throws IOException {
        Path file = Files.write(Disk.newFolder().resolve("raw"), new byte[4 * COUNT]);
        List<IntArray> parts = new ArrayList<>();
        long before = holdings();
        Writes.each(COUNT, i -> parts.add(IntArray.openRawAt(file, 4L * i, 1)));
        Check.atMost(COUNT / 4, holdings() - before);
        parts.forEach(IntArray::close);
    }

    private static long holdings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).size()
                + Disk.names(Path.of("/proc/self/fd")).size();
    }

    public static void aMissingFileCostsNoCollection() {
        try (IntArray open = IntArray.allocate(1)) {
            open.set(0, 1);
            long before = collections();
            Writes.each(20, i -> Disk.refused(() -> IntArray.open(Path.of("missing.npy")), "No such file"));
            Check.atMost(2, collections() - before);
        }
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans()
                .stream()
                .mapToLong(each -> each.getCollectionCount())
                .sum();
    }
}
