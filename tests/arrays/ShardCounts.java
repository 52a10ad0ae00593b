import harness.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import situ.IntArray;
import situ.Situ;
import situ.SituException;

/** A sharded array is all of its shards, however many devices there are. */
public final class ShardCounts {
    private ShardCounts() {}

    private static Path saveShards(Path folder, int count) throws IOException {
        for (int shard = 0; shard < count; shard++) {
            Disk.save(folder.resolve("s-" + shard + ".npy"), Disk.filled(shard % 3 == 1 ? 0 : 1000, shard));
        }
        return folder.resolve("s-{node}.npy");
    }

    public static void fewerOrMoreThanDevices() throws IOException {
        for (int count : new int[] {1, 2, 12}) {
            Path folder = Disk.newFolder();
            Disk.save(folder.resolve("s-013.npy"), 1);
            Disk.save(folder.resolve("s-14.npy.old"), 1);
            try (IntArray all = IntArray.open(saveShards(folder, count))) {
                long sum = 1000L * IntStream.range(0, count).filter(shard -> shard % 3 != 1).sum();
                Disk.onDevices(() -> Check.equal(sum, Disk.sum(all)));
                Disk.onDevices(() -> Disk.fill(all, 0, all.dim(0), 5));
            }
            Check.equal(
                    Disk.filled(1000, 5), Disk.load(folder.resolve(count == 12 ? "s-11.npy" : "s-0.npy")));
        }
    }

    public static void theNumberMayNameAFolder() throws IOException {
        Path folder = Disk.newFolder();
        for (int shard = 0; shard < 6; shard++) {
            Disk.save(Files.createDirectory(folder.resolve(shard + "0")).resolve("s" + shard), shard);
        }
        try (IntArray all = IntArray.open(folder.resolve("{node}0/s{node}"))) {
            Check.equal(new int[] {0, 1, 2, 3, 4, 5}, all.toArray());
        }
    }

    public static void aGapIsAnError() throws IOException {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 9);
        for (int shard : new int[] {7, 6, 0}) {
            Files.delete(folder.resolve("s-" + shard + ".npy"));
            Disk.refused(() -> IntArray.open(pattern), "gap", "s-" + shard + ".npy");
        }
    }

    public static void noOldShardJoinsCreatedOnes() throws IOException {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 9);
        try (IntArray old = IntArray.open(pattern); IntArray created = IntArray.create(pattern, 10);
                IntArray opened = IntArray.open(pattern)) {
            created.set(9, 4);
            Check.equal(4L, Disk.sum(opened));
            Check.equal(24_000L, Disk.sum(old));
        }
        Check.equal(
                IntStream.range(0, Situ.devices().size()).mapToObj(shard -> "s-" + shard + ".npy").toList(),
                Disk.names(folder));
    }

    public static void createKeepsWhatMayBeNoShard() throws IOException {
        Path folder = Disk.newFolder();
        Disk.save(folder.resolve("2030"), 1);
        IntArray.create(folder.resolve("{node}"), 10).close();
        IntArray.open(folder.resolve("{node}")).close();
        String kept =
                Disk.names(folder).stream().filter(name -> name.startsWith("2030.")).findAny().orElseThrow();
        Check.equal(new int[] {1}, Disk.load(folder.resolve(kept)));
    }

    public static void createKeepsAFileThatIsNewerThanItself() throws IOException {
        Path folder = Disk.newFolder();
        int next = Situ.devices().size();
        IntArray created = IntArray.create(folder.resolve("{node}"), 10);
        Disk.save(folder.resolve("" + next), 1);
        created.close();
        Check.equal(new int[] {1}, Disk.load(folder.resolve(Disk.names(folder).get(next))));
    }

    public static void scatteredNumbersTakeFewListings() throws IOException {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 1);
        for (int shard = 2; shard <= 1200; shard += 2) {
            Files.createFile(folder.resolve("s-" + shard + ".npy"));
        }
        long before = Situ.stats().messages();
        Disk.refused(() -> IntArray.open(pattern), "up to 1200, with a gap");
        Check.atMost(20, Situ.stats().messages() - before);
    }

    /** The thread stands for another process, and exchanges the shards in the order that create does. */
    public static void anOpenDuringAnExchangeFindsNoMixture() throws Exception {
        Path folder = Disk.newFolder();
        FutureTask<Void> exchanges = new FutureTask<>(() -> {
            for (int version = 0; version < 150; version++) {
                Files.deleteIfExists(folder.resolve("0"));
                for (int shard = 15; shard >= 0; shard--) {
                    Files.move(Disk.save(folder.resolve("new"), version), folder.resolve("" + shard),
                            StandardCopyOption.ATOMIC_MOVE);
                }
                Thread.sleep(1);
            }
            return null;
        });
        new Thread(exchanges).start();
        while (!exchanges.isDone()) {
            try (IntArray all = IntArray.open(folder.resolve("{node}"))) {
                Check.equal(Disk.filled(16, all.get(0)), all.toArray());
            } catch (SituException failure) {
                Check.that(failure.getMessage().matches(".*(No such file|were replaced).*"));
            }
        }
        exchanges.get();
    }

    public static void aReadOnlyOldShardIsRefused() throws IOException {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 7);
        List<String> old = Disk.names(folder);
        Check.that(folder.resolve("s-6.npy").toFile().setReadOnly());
        Disk.refused(() -> IntArray.create(pattern, 10), "s-6.npy", "read-only");
        Check.equal(old, Disk.names(folder));
    }

    public static void shardsThatAreStillBeingCreatedCount() throws IOException {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 1);
        try (IntArray second = IntArray.create(folder.resolve("s-1.npy"), 5);
                IntArray all = IntArray.open(pattern)) {
            second.set(4, 3);
            Check.equal(3, all.get(1004));
        }
    }

    public static void newShardsTakeThePermissionsOfTheFirst() throws IOException {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 2);
        List<String> modes = List.of("rw-rw----", "rw-------", "rw-rw----");
        for (int shard = 0; shard < 2; shard++) {
            Files.setPosixFilePermissions(
                    folder.resolve("s-" + shard + ".npy"), PosixFilePermissions.fromString(modes.get(shard)));
        }
        IntArray.create(pattern, 10).close();
        for (int shard = 0; shard < modes.size(); shard++) {
            Check.equal(modes.get(shard),
                    PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(folder.resolve("s-" + shard + ".npy"))));
        }
    }

    /** Python stands for another process which is exchanging the shards. */
    public static void anExchangeWaitsForAnother() throws Exception {
        Path folder = Disk.newFolder();
        Path pattern = saveShards(folder, 1);
        IntArray created = IntArray.create(pattern, 30);
        FutureTask<Void> closing = new FutureTask<>(created::close, null);
        String script =
                "import fcntl, os; fcntl.lockf(os.open('.', 0), fcntl.LOCK_SH); print(flush=True); os.read(0, 1)";
        Process other =
                new ProcessBuilder("/usr/bin/python3", "-c", script).directory(folder.toFile()).start();
        try {
            Check.that(other.getInputStream().read() >= 0);
            new Thread(closing).start();
            Check.fails(TimeoutException.class, () -> closing.get(300, TimeUnit.MILLISECONDS));
            Check.equal(1000, Disk.load(folder.resolve("s-0.npy")).length);
        } finally {
            other.destroy();
        }
        closing.get();
        Check.equal(List.of("s-0.npy", "s-1.npy", "s-2.npy"), Disk.names(folder));
    }
}
