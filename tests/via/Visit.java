import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import situ.IntArray;
import situ.Situ;
import situ.SituException;

/**
 * Takes steps for nodes that are below the test's sshd, and Scene's steps, of which those that commas join
 * share a worker. With "?" a step may fail.
 */
public final class Visit {
    private static final int ROWS = 2000;
    private static final int COLUMNS = 1000;

    private Visit() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        for (String step : args) {
            try {
                take(step.replace("?", ""));
            } catch (SituException failure) {
                if (!step.endsWith("?")) {
                    throw failure;
                }
                System.out.println(failure.getMessage());
            }
        }
    }

    private static void take(String step) throws IOException, InterruptedException {
        switch (step) {
            case "loops" -> runLoops();
            case "kind" -> System.out.println("device: " + System.getProperty("situ.device"));
            case "listeners" -> System.out.println("listening sockets: " + countListeners());
            case "list" -> Files.write(Path.of("processes"), idsOf(allProcesses()));
            case "kill-node" -> killLastNode();
            case "drop" -> serverProcesses("/sshd").forEach(ProcessHandle::destroyForcibly);
            case "freeze" -> signalConnection("STOP");
            case "thaw" -> signalConnection("CONT");
            case "await-nodes-end" -> awaitEnd(serverProcesses("/situ-node").toList());
            default -> Scene.main(step.split(","));
        }
    }

    private static void fill(IntArray array) {
        for (int i = 0; i < array.dim(0); i++) {
            for (int j = 0; j < array.dim(1); j++) {
                array.set(i, j, i + j);
            }
        }
    }

    private static long sum(IntArray array) {
        long sum = 0;
        for (int i = 0; i < array.dim(0); i++) {
            for (int j = 0; j < array.dim(1); j++) {
                sum += array.get(i, j);
            }
        }
        return sum;
    }

    private static Map<Integer, Integer> countRemainders(IntArray array) {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int i = 0; i < array.dim(0); i++) {
            counts.merge(array.get(i, 1) % 3, 1, Integer::sum);
        }
        return counts;
    }

    /** The array's 8 MB must stay where they are. */
    private static void runLoops() {
        try (IntArray array = IntArray.create(Path.of("part-{node}.npy"), ROWS, COLUMNS)) {
            fill(array);
        }
        try (IntArray array = IntArray.open(Path.of("part-{node}.npy"))) {
            long sum = sum(array);
            long launches = Situ.stats().launches();
            System.out.println("sum " + sum + ", remainders " + countRemainders(array));
            System.out.println("loops ran on the nodes: "
                    + (Situ.stats().launches() > launches
                            && Situ.stats().bytesFromDevice() < ROWS * COLUMNS));
        }
    }

    private static Stream<ProcessHandle> serverProcesses(String ending) throws IOException {
        long daemon = Long.parseLong(Files.readString(Path.of(System.getenv("SSHD_FOLDER"), "pid")).trim());
        return ProcessHandle.of(daemon).orElseThrow().descendants().filter(
                each -> each.info().command().orElse("").endsWith(ending));
    }

    private static Stream<ProcessHandle> allProcesses() throws IOException {
        return Stream.concat(ProcessHandle.current().descendants(), serverProcesses(""));
    }

    private static List<String> idsOf(Stream<ProcessHandle> processes) {
        return processes.map(each -> Long.toString(each.pid())).toList();
    }

    private static void signalConnection(String signal) throws IOException, InterruptedException {
        String command = "kill -" + signal + " " + String.join(" ", idsOf(serverProcesses("/sshd")));
        new ProcessBuilder("sh", "-c", command).start().waitFor();
    }

    /** The relay is the situ-node that has children. */
    private static void killLastNode() throws IOException, InterruptedException {
        ProcessHandle node = serverProcesses("/situ-node")
                                     .filter(each -> each.children().findAny().isEmpty())
                                     .max(Comparator.comparing(ProcessHandle::pid))
                                     .orElseThrow();
        node.destroyForcibly();
        awaitEnd(List.of(node));
    }

    /** A process that has ended has no command, even before it is reaped. */
    private static void awaitEnd(List<ProcessHandle> processes) throws InterruptedException {
        while (processes.stream().anyMatch(each -> each.info().command().isPresent())) {
            Thread.sleep(20);
        }
    }

    private static long countListeners() throws IOException {
        List<String> sockets = new ArrayList<>();
        for (File table : new File("/proc/net").listFiles((folder, name) -> name.matches("tcp6?"))) {
            for (String row : Files.readAllLines(table.toPath())) {
                String[] columns = row.trim().split(" +");
                if (columns[3].equals("0A")) {
                    sockets.add("socket:[" + columns[9] + "]");
                }
            }
        }
        long count = 0;
        for (String id : idsOf(Stream.concat(Stream.of(ProcessHandle.current()), allProcesses()))) {
            File[] links = new File("/proc/" + id + "/fd").listFiles(); // Those of a user's sshd are hidden.
            for (File link : links == null ? new File[0] : links) {
                if (link.exists() && sockets.contains(Files.readSymbolicLink(link.toPath()).toString())) {
                    count++;
                }
            }
        }
        return count;
    }
}
