import harness.Check;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import situ.IntArray;
import situ.Situ;
import situ.SituException;

/** Files of ints as another process would see them, and loops for the devices. */
final class Disk {
    static final int HEADER_BYTES = 128;

    private Disk() {}

    static Path newFolder() throws IOException {
        return Files.createTempDirectory(Path.of(""), "case");
    }

    static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    static int[] filled(int length, int value) {
        int[] values = new int[length];
        Arrays.fill(values, value);
        return values;
    }

    static Path save(Path file, int... values) throws IOException {
        String text = "{'descr': '<i4', 'fortran_order': False, 'shape': (" + values.length + ",), }";
        ByteBuffer bytes =
                ByteBuffer.allocate(HEADER_BYTES + 4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(String.format("\u0093NUMPY\1\0v\0%-117s\n", text).getBytes(StandardCharsets.ISO_8859_1));
        bytes.asIntBuffer().put(values);
        return Files.write(file, bytes.array());
    }

    static int[] load(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int[] values = new int[bytes.position(HEADER_BYTES).remaining() / 4];
        bytes.asIntBuffer().get(values);
        return values;
    }

    static void patch(Path file, int index, int value) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(0, value),
                    HEADER_BYTES + 4L * index);
        }
    }

    static void cut(Path file, long sizeBytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(sizeBytes);
        }
    }

    static void fill(IntArray array, int first, int end, int value) {
        for (int i = first; i < end; i++) {
            array.set(i, value);
        }
    }

    static long sum(IntArray array) {
        long sum = 0;
        for (int i = 0; i < array.dim(0); i++) {
            sum += array.get(i);
        }
        return sum;
    }

    static void onDevices(Runnable loop) {
        long before = Situ.stats().offloadedNests();
        loop.run();
        Check.that(Situ.stats().offloadedNests() > before);
    }

    static void refused(Check.Action action, String... words) {
        Check.fails(SituException.class, action, words);
    }
}
