import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import situ.ByteArray;
import situ.Device;
import situ.LongArray;
import situ.Situ;
import situ.SituException;

/** The program of run_test.sh and mpi_test.sh. Its arguments are steps, which it takes in order. */
public final class Scene {
    static final class Worker {
        long spin(long state) {
            while (state != 0) {
                state = state * 5 | 1;
            }
            return state;
        }

        int twice(int value) {
            return 2 * value;
        }
    }

    private static final int FILE_BYTES = 8_000_000;

    private Scene() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Device> devices = Situ.devices();
        Worker worker = devices.get(devices.size() - 1).create(Worker.class);
        for (String step : args) {
            take(step, worker);
        }
    }

    private static void take(String step, Worker worker) throws IOException, InterruptedException {
        switch (step) {
            case "call" -> System.out.println(Situ.devices().size() + " devices say " + worker.twice(21));
            case "try-call" -> attempt(() -> worker.twice(21));
            case "call-first" ->
                System.out.println("first node says " + Situ.devices().get(0).create(Worker.class).twice(21));
            case "echo" ->
                System.out.println("read " + new BufferedReader(new InputStreamReader(System.in)).readLine());
            case "mpi" -> System.out.println("MPI loaded: " + isMpiLoaded());
            case "sockets" -> System.out.println("network sockets: " + countNetworkSockets());
            case "descriptors" ->
                System.out.println("node has: "
                        + String.join(" ", descriptorsOf(lastNode()).map(File::getName).sorted().toList()));
            case "child" ->
                new ProcessBuilder("sh", "-c", "echo child rank: ${PMIX_RANK-none}")
                        .inheritIO()
                        .start()
                        .waitFor();
            case "read" -> System.out.println("file has " + (char) ByteArray.openRaw(Path.of("data")).get(0));
            case "write" -> ByteArray.openRaw(Path.of("data")).set(0, (byte) 'w');
            case "create" -> create();
            case "try-create" -> attempt(Scene::create);
            case "list" ->
                Files.write(Path.of("processes"),
                        ProcessHandle.current()
                                .descendants()
                                .map(each -> Long.toString(each.pid()))
                                .toList());
            case "spin" -> spinInBackground(worker);
            case "kill-node" -> killLastNode();
            case "spin-all-and-kill-node" -> spinAllAndKillNode();
            case "fill-and-kill-node" -> fillAndKillNode();
            case "interrupt-group" -> new ProcessBuilder("sh", "-c", "kill -INT 0").start();
            case "TERM", "KILL" -> new ProcessBuilder("sh", "-c", "kill -" + step + " $PPID").start();
            case "sleep" -> Thread.sleep(20_000);
            default -> System.exit(Integer.parseInt(step));
        }
    }

    private static void attempt(Runnable action) {
        try {
            action.run();
        } catch (SituException failure) {
            System.out.println(failure.getMessage());
        }
    }

    /** The bytes are random, since a late link would compress others. */
    private static void create() {
        byte[] noise = new byte[FILE_BYTES];
        new Random(1).nextBytes(noise);
        try (ByteArray array = ByteArray.create(Path.of("made.npy"), FILE_BYTES)) {
            array.copyFrom(0, noise);
        }
        try (ByteArray array = ByteArray.open(Path.of("made.npy"))) {
            System.out.println(array.toArray().length + " bytes");
        }
    }

    private static List<ProcessHandle> allProcesses() {
        return Stream.concat(Stream.of(ProcessHandle.current()), ProcessHandle.current().descendants())
                .toList();
    }

    private static Stream<File> descriptorsOf(ProcessHandle process) {
        return Stream.of(new File("/proc/" + process.pid() + "/fd").listFiles());
    }

    private static boolean isMpiLoaded() throws IOException {
        boolean loaded = false;
        for (ProcessHandle process : allProcesses()) {
            loaded |= Files.readString(Path.of("/proc/" + process.pid() + "/maps")).contains("libmpi");
        }
        return loaded;
    }

    private static long countNetworkSockets() throws IOException {
        List<String> sockets = new ArrayList<>();
        for (File table : new File("/proc/net").listFiles((folder, name) -> name.matches("(tcp|udp)6?"))) {
            for (String row : Files.readAllLines(table.toPath())) {
                sockets.add("socket:[" + row.trim().split(" +")[9] + "]");
            }
        }
        long count = 0;
        for (File link : allProcesses().stream().flatMap(Scene::descriptorsOf).toList()) {
            if (link.exists() && sockets.contains(Files.readSymbolicLink(link.toPath()).toString())) {
                count++;
            }
        }
        return count;
    }

    /** Process numbers rise, until they wrap around. */
    private static ProcessHandle lastNode() {
        return ProcessHandle.current()
                .descendants()
                .filter(each -> each.info().command().orElse("").endsWith("/situ-node"))
                .max(Comparator.comparing(ProcessHandle::pid))
                .orElseThrow();
    }

    /** A zombie counts as alive, so this also waits until the node is reaped. */
    private static void killLastNode() throws InterruptedException {
        ProcessHandle node = lastNode();
        node.destroyForcibly();
        while (node.isAlive()) {
            Thread.sleep(5);
        }
    }

    private static void spinAllAndKillNode() throws InterruptedException {
        List<Worker> workers = Situ.map(Situ.devices(), device -> device.create(Worker.class));
        Situ.map(workers, worker -> worker.spin(0));
        Thread thread = launchInBackground(() -> Situ.map(workers, worker -> worker.spin(1)));
        killLastNode();
        thread.join();
    }

    private static void fill(LongArray array, long value) {
        for (int i = 0; i < array.dim(0); i++) {
            array.set(i, value);
        }
    }

    /** The first node outlives the loop, and could rename its file. The dead one cannot remove its shard. */
    private static void fillAndKillNode() throws InterruptedException {
        LongArray whole = LongArray.create(Path.of("data"), 1000);
        LongArray shards = LongArray.create(Path.of("s{node}"), 2);
        fill(whole, 1);
        killLastNode();
        attempt(() -> fill(whole, 2));
        attempt(whole::close);
        shards.discard();
    }

    private static void spinInBackground(Worker worker) throws InterruptedException {
        worker.spin(0);
        launchInBackground(() -> worker.spin(1));
    }

    private static Thread launchInBackground(Runnable launch) throws InterruptedException {
        long launches = Situ.stats().launches();
        Thread thread = new Thread(launch);
        thread.setDaemon(true);
        thread.start();
        while (Situ.stats().launches() == launches) {
            Thread.sleep(5);
        }
        return thread;
    }
}
