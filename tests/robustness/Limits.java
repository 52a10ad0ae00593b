import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import situ.ByteArray;
import situ.Device;
import situ.IntArray;
import situ.LongArray;
import situ.Situ;

/** Goes past the limits of docs/limits.md that a running program can meet. The argument picks a group. */
public class Limits {
    private static final Classes LOADER = new Classes();
    private static final Consumer<MethodVisitor> ONE = Classes.code(1, 1, Opcodes.ICONST_1);
    private static final Device DEVICE = Situ.devices().get(0);

    private static int run(String name) {
        return DEVICE.create(LOADER.get(name)).getAsInt();
    }

    private static int descend(int depth) {
        return descend(depth + 1) ^ descend(depth + 2);
    }

    private static int hoard() {
        Object[] chain = null;
        while (true) {
            chain = new Object[] {chain, new byte[1 << 22]};
        }
    }

    private static void exceedMemory() {
        Refusals.expect("StackOverflowError", () -> DEVICE.call(() -> descend(0)));
        Refusals.expect("OutOfMemoryError", () -> DEVICE.call(() -> new long[Integer.MAX_VALUE - 8].length));
        Refusals.expect("OutOfMemoryError", () -> DEVICE.call(() -> hoard()));
        Refusals.expect("OutOfMemoryError|fit", () -> DEVICE.copyOf(new Object[] {new byte[70 << 20]}));
        Refusals.expect("bytes", () -> LongArray.allocate(1 << 20, 1 << 20));
    }

    private static void exceedClassSizes() {
        LOADER.add("Wide", Classes.OBJECT, type -> {
            for (int i = 0; i < 33_000; i++) {
                type.visitField(0, "f" + i, "J", null, null);
            }
        }, ONE);
        Refusals.expect("instance would have over", () -> run("Wide"));
        String parent = Classes.OBJECT;
        for (int depth = 0; depth < 300; depth++) {
            LOADER.add("Deep" + depth, parent, type -> {}, ONE);
            parent = LOADER.get("Deep" + depth).getName();
        }
        Refusals.expect("256 classes deep", () -> run("Deep299"));
    }

    private static void refuseHeader(String cause, int length, String shape) throws IOException {
        byte[] text = ("{'descr': '<i4', 'fortran_order': False, 'shape': (" + shape + ")}")
                              .getBytes(StandardCharsets.US_ASCII);
        ByteBuffer bytes = ByteBuffer.allocate(12 + text.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("\u0093NUMPY\2\0".getBytes(StandardCharsets.ISO_8859_1));
        bytes.putInt(Math.max(length, text.length)).put(text);
        Path file = Files.write(Path.of("header.npy"), bytes.array());
        Refusals.expect("header.npy.*(" + cause + ")", () -> IntArray.open(file));
    }

    private static void exceedArraySizes() throws IOException {
        int most = Integer.MAX_VALUE;
        refuseHeader("limit is 1048576", most, "1,");
        refuseHeader("dimensions", 0, "1,".repeat(100));
        refuseHeader("limit|most|large", 0, "99999999999999999999999,");
        refuseHeader("limit|most|large", 0, (most + ",").repeat(4));
        refuseHeader("cut short", 0, most + ",");
        Refusals.expect("dimensions", () -> IntArray.allocate(new int[100]));
        Refusals.expect("limit|most|large", () -> ByteArray.allocate(most, most, most, most));
        Refusals.expect("huge.npy", () -> ByteArray.create(Path.of("huge.npy"), most, most, most));
    }

    /** Each class has 255 array classes. */
    private static void exceedClassCount() {
        for (int i = 0; i < 260; i++) {
            LOADER.add("Element" + i, ONE);
            DEVICE.copyOf(new Object[] {Array.newInstance(LOADER.get("Element" + i), new int[255])});
        }
    }

    /** A method has room for 16,000 of them. */
    private static void exceedStringCount() {
        for (int part = 0; part < 5; part++) {
            String name = "Strings" + part;
            LOADER.add(name, method -> {
                for (int i = 0; i < 16_000; i++) {
                    method.visitLdcInsn(name + "." + i);
                    method.visitInsn(Opcodes.POP);
                }
                ONE.accept(method);
            });
            run(name);
        }
    }

    public static void main(String[] args) throws IOException {
        switch (args[0]) {
            case "memory" -> exceedMemory();
            case "sizes" -> {
                exceedClassSizes();
                exceedArraySizes();
            }
            case "classes" -> exceedClassCount();
            case "strings" -> exceedStringCount();
            default ->
                DEVICE.call(() -> {
                    long state = 1;
                    while (state != 0) {
                        state = state * 3 | 1;
                    }
                    return state;
                });
        }
        System.out.println("all were refused");
    }
}
