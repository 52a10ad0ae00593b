import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Usage: NestGenerator SEED COUNT FILE. Writes the class Generated, whose cases are random loop nests. */
public final class NestGenerator {
    private static final String DECLARATIONS = String.join(";\n", "IntArray a = data.ints(-50, 50, n + 4)",
            "IntArray b = %s", "ByteArray c = data.bytes(-128, 127, 2 * n + 9)",
            "LongArray d = data.longs(-9, 9, n + 4, m)", "ShortArray e = data.shorts(-999, 999, n + 4, m)",
            "FloatArray f = data.floats(-99, 99, n + 4)", "int[] h = data.hostInts(-9, 9, n + 4)",
            "int[] bins = data.hostInts(0, 3, 16)", "int[][] g = data.watch(new int[n + 4][m])",
            "int x = 1, y = -7, k = 0", "long z = 5", "float w = 0.5f", "String end = \"\"", "");

    private final Random random;
    private final List<String> values = new ArrayList<>();
    private boolean hasInner;
    private boolean isWild;

    private NestGenerator(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] arguments) throws IOException {
        NestGenerator generator = new NestGenerator(Long.parseLong(arguments[0]));
        StringBuilder source =
                new StringBuilder("import situ.*;\n@SuppressWarnings(\"all\")\nfinal class Generated {\n");
        for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
            source.append(generator.method(i));
        }
        Files.writeString(Path.of(arguments[2]), source.append("}\n"));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Most nests are tame, so that they have few dependences and run in parallel. */
    private String method(int number) {
        isWild = random.nextInt(3) == 0;
        return "static Object nest%03d(Data data) {\nint n = %s, m = %s;\n".formatted(
                       number, pick("1", "7", "64", "301", "1003", "1003"), pick("1", "3", "10", "33"))
                + DECLARATIONS.formatted(random.nextInt(5) == 0 ? "a" : "data.ints(-50, 50, n + 4)")
                + "try {\n"
                + pick("for (int i = 2; i < n; i++)", "for (int i = 2; i <= n; i += 3)",
                        "for (int i = n + 1; i > 1; i--)", "for (int i = 2; i < a.length() - 2; i++)")
                + block(2) + "} catch (RuntimeException failure) {\nend = Cases.describe(failure);\n}\n"
                + "return x + \" \" + y + \" \" + k + \" \" + z + \" \" + w + end;\n}\n";
    }

    private String block(int depth) {
        int known = values.size();
        StringBuilder text = new StringBuilder(" {\n");
        for (int i = random.nextInt(isWild ? 4 : 2); i >= 0; i--) {
            text.append(statement(depth));
        }
        values.subList(known, values.size()).clear();
        return text.append("}\n").toString();
    }

    private String statement(int depth) {
        switch (random.nextInt(depth > 0 ? 13 : 8)) {
            case 0, 1, 2, 3:
                return store() + ";\n";
            case 4, 5:
                return pick("x += $", "x -= $", "y = Math.max(y, $)", "z += $", "z ^= $", "y = $", "w += $",
                               "k++", "w = Math.min(w, $)", "x = x * 31 + $")
                               .replace("$", value(2))
                        + ";\n";
            case 6:
                return "if (" + condition() + ") " + pick("b.set(k++, i)", "h[k++] = i", "y = i", "x++")
                        + ";\n";
            case 7:
                return "if (" + load() + " == " + pick("3", "49", "-8") + ") " + pick("break", "continue")
                        + ";\n";
            case 8:
                String declaration = "int t" + values.size() + " = " + value(2) + ";\n";
                values.add("t" + values.size());
                return declaration + statement(depth - 1);
            case 9:
                return "if (" + condition() + ")" + block(depth - 1) + pick("", "else" + block(depth - 1));
            default:
                return hasInner ? statement(0) : innerLoop(depth);
        }
    }

    private String innerLoop(int depth) {
        String header = pick("for (int j = 0; j < m; j++)", "for (int j = m - 1; j >= 0; j -= 2)",
                "for (int j = 0; j < i && j < m; j++)", "for (int j = i % m; j < m; j++)");
        hasInner = true;
        String body = block(depth - 1);
        hasInner = false;
        return header + body;
    }

    private String row(boolean writes) {
        if (isWild && random.nextInt(4) == 0) {
            return pick(
                    "n + 2 - i", "i / 2", "(a.get(i) + 50) % n", "i + 9", "k", "3", hasInner ? "i + j" : "i");
        }
        return writes && !isWild ? "i" : pick("i", "i", "i - 1", "i + 2");
    }

    private String column() {
        return hasInner ? pick("j", "j", "m - 1 - j") : pick("0", "m - 1", "i % m");
    }

    private String store() {
        String row = row(true);
        String value = value(2);
        return switch (random.nextInt(8)) {
            case 0, 1 -> "b.set(" + row + ", " + value + ")";
            case 2 -> "c.set(" + pick("2 * i", "2 * i + 1", row) + ", (byte) " + value + ")";
            case 3 -> "e.set(" + row + ", " + column() + ", (short) " + value + ")";
            case 4 -> "f.set(" + row + ", f.get(" + row + ") * 0.3f + " + value + ")";
            case 5 -> "h[" + row + "] " + pick("=", "+=") + " " + value;
            case 6 -> "g[" + row + "][" + column() + "] " + pick("=", "-=") + " " + value;
            default -> "bins[" + value + pick(" & 15", " & 15", " & 16") + "] += " + value(1);
        };
    }

    private String load() {
        String row = row(false);
        return pick("a.get(" + row + ")", "a.get(" + row + ")", "(int) d.get(" + row + ", " + column() + ")",
                isWild ? pick("b.get(" + row + ")", "h[" + row + "]", "c.get(" + row + ")",
                                 "(int) f.get(" + row + ")", "e.get(" + row + ", " + column() + ")")
                       : "a.get(i)");
    }

    private String condition() {
        String one = value(1) + pick(" < ", " >= ", " != ") + value(0);
        return random.nextInt(4) == 0 ? one + pick(" && ", " || ") + load() + " > 0" : one;
    }

    private String value(int depth) {
        if (depth == 0) {
            String local = values.isEmpty() ? load() : values.get(random.nextInt(values.size()));
            return pick(load(), load(), load(), local, pick("i", "m", "3", "-17", isWild ? "y" : "i"),
                    random.nextInt(4) == 0 ? "x" : load());
        }
        String left = value(depth - 1);
        String right = value(random.nextInt(depth));
        return switch (random.nextInt(10)) {
            case 0 -> "Math.min(" + left + ", " + right + ")";
            case 1 -> "(" + left + " > 0 ? " + right + " : " + value(0) + ")";
            case 2 ->
                "(" + left + pick(" / ", " % ")
                        + pick("7", "-4", "(" + right + " | 1)", "(" + right + " + 50)") + ")";
            default -> "(" + left + pick(" + ", " - ", " * ", " & ", " ^ ", " >> ", " << ") + right + ")";
        };
    }
}
