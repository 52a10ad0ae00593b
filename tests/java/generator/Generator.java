import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/**
 * Writes a class of random test programs: arithmetic of every type, branches, loops, calls, exceptions, and
 * object graphs with much aliasing. Each ends, and gives all of its state.
 *
 * <p>Usage: java Generator.java SEED COUNT FILE
 */
public final class Generator {
    private static final String PRELUDE = "package programs;\n"
            + "@SuppressWarnings({\"cast\", \"divzero\", \"fallthrough\", \"lossy-conversions\"})\n"
            + "public class Generated extends GeneratedState {\n";
    private static final int HELPERS = 2;
    private static final int HUGE_STATEMENTS = 700;

    private final Random random;
    private int program;
    private int callable;
    private int names;

    private Generator(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] args) throws IOException {
        Generator generator = new Generator(Long.parseLong(args[0]));
        StringBuilder text = new StringBuilder(PRELUDE);
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            text.append(generator.program());
        }
        text.append(generator.huge());
        Path file = Path.of(args[2]).toAbsolutePath();
        Files.createDirectories(file.getParent());
        Files.writeString(file, text.append("}\n"));
    }

    /** A helper calls only earlier helpers. */
    private String program() {
        program++;
        String locals =
                "int j = ints[4]; long y = longs[2]; double d = j / 3.0; float f = 1.5f; Node q = p.right;\n";
        StringBuilder text = new StringBuilder();
        for (callable = 0; callable < HELPERS; callable++) {
            text.append("int helper" + program + "x" + callable + "(int i, long x, Node p) {\n" + locals
                    + block(3, 1) + "return " + integer(2) + ";\n}\n");
        }
        return text + "public Object program" + program
                + "() {\nint i = ints[0]; long x = longs[3]; Node p = nodes[0];\n" + locals + block(10, 2)
                + "return state(p, i, j, x, y, d, f, q.i);\n}\n";
    }

    /** One method whose code is several times a DPU's instruction memory. */
    private String huge() {
        StringBuilder body = new StringBuilder();
        for (int i = 0; i < HUGE_STATEMENTS; i++) {
            body.append("if (" + pick("i", "j") + " > " + random.nextInt() + ") x += (x >>> " + (1 + i % 63)
                    + ") ^ " + random.nextLong() + "L; else " + pick("i", "j") + " += (int) (x >> 20) + "
                    + random.nextInt() + ";\n");
        }
        return "public Object hugeMethod() {\nint i = ints[0], j = ints[4]; long x = longs[2];\nfor (int n = 0; n < ints[0]; n++) {\n"
                + body + "}\nreturn new long[] {i, j, x};\n}\n";
    }

    private String block(int count, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(depth > 0 && random.nextInt(5) < 2 ? compound(depth - 1) : assignment()).append('\n');
        }
        return text.toString();
    }

    private String compound(int depth) {
        String name = "n" + names++;
        String first = "{\n" + block(3, depth) + "}";
        return switch (random.nextInt(5)) {
            case 0 -> "if (" + condition(2) + ") " + first + " else {\n" + block(2, depth) + "}";
            case 1, 2 ->
                String.format(
                        "for (int %1$s = 0; %1$s < (%2$s & 7) + 2 && %1$s < 9; %1$s++) { j += %1$s; %3$s if (%4$s) break; }",
                        name, pick("i", "caught"), first, condition(0));
            case 3 ->
                "switch (" + integer(1) + " & 7) { case 0: " + first + " case 1: case 2: " + assignment()
                        + " break; case 5: " + assignment() + " break; default: " + assignment() + " }";
            default ->
                "try { " + first + hazard() + assignment() + " } catch (RuntimeException " + name
                        + ") { caught++; " + assignment() + " } finally { j ^= i; }";
        };
    }

    private String hazard() {
        return pick("i /= " + integer(1) + " & 1;", "j += ints[" + integer(1) + " & 15];",
                "q = (Other) " + node(1) + ";", "j += (" + condition(0) + " ? null : p).i;");
    }

    private String assignment() {
        String operator = pick(" = ", " += ", " -= ", " ^= ");
        return switch (random.nextInt(8)) {
            case 0, 1 -> pick("i", "j") + operator + integer(3) + ";";
            case 2 -> longPlace() + operator + wide(3) + ";";
            case 3, 4 -> intPlace() + pick(" += ", " ^= ", " -= ") + integer(2) + ";";
            case 5 -> pick("d", "f", node(1) + ".d") + pick(" += ", " *= ", " -= ") + real(2) + ";";
            case 6 -> pick("p", "q") + " = " + node(2) + ";";
            default ->
                pick(node(1) + ".left", node(1) + ".right", "nodes[" + integer(0) + " & 3]") + " = " + node(2)
                        + ";";
        };
    }

    private String intPlace() {
        String index = pick("i", "j", "j + 1", "i >> 3");
        return pick(node(1) + "." + pick("i", "i", "b", "s", "c"), "ints[" + index + " & 7]",
                "bytes[" + index + " & 15]", node(0) + ".row[" + index + " & 7]");
    }

    private String longPlace() {
        return pick("x", "y", node(1) + ".l", "longs[" + pick("i", "j") + " & 3]");
    }

    private String node(int depth) {
        if (depth == 0) {
            return pick("p", "q", "p", "nodes[j & 3]");
        }
        return switch (random.nextInt(6)) {
            case 0 -> depth > 1 ? "link(" + node(1) + ", " + node(0) + ")" : node(0);
            case 1, 2 -> node(0);
            default -> node(depth - 1) + pick(".left", ".right");
        };
    }

    private String integer(int depth) {
        if (depth == 0) {
            return pick("i", "j", intPlace(),
                    pick("0", "1", "-1", "31", "32", "255", "0x7fffffff", "0x80000000",
                            "" + random.nextInt()));
        }
        String left = integer(depth - 1);
        return "(" + switch (random.nextInt(10)) {
            case 0 -> left + pick(" / ", " % ") + "(" + integer(depth - 1) + " | 1)";
            case 1 -> pick("(byte) ", "(short) ", "(char) ", "~", "- ") + left;
            case 2 -> "(int) " + pick(wide(depth - 1), real(depth - 1));
            case 3 -> condition(depth - 1) + " ? " + left + " : " + integer(depth - 1);
            case 4 ->
                callable > 0 && random.nextBoolean() ? "helper" + program + "x" + random.nextInt(callable)
                                + "(" + left + ", x, " + node(1) + ")"
                                                     : node(1) + ".mix(" + left + ")";
            default -> left + operator() + integer(depth - 1);
        } + ")";
    }

    private String wide(int depth) {
        if (depth == 0) {
            return pick(longPlace(), longPlace(),
                    pick("-1L", "63L", "0xffffffffL", "Long.MIN_VALUE", random.nextLong() + "L"));
        }
        return "(" + switch (random.nextInt(7)) {
            case 0 -> wide(depth - 1) + pick(" / ", " % ") + "(" + wide(depth - 1) + " | 1)";
            case 1 -> "(long) " + pick(integer(depth - 1), real(depth - 1));
            default -> wide(depth - 1) + operator() + pick(wide(depth - 1), integer(depth - 1));
        } + ")";
    }

    private String real(int depth) {
        if (depth == 0) {
            return pick("d", "f", "f", node(0) + ".d", "0.1", "-0.0", "3e-40f", "(float) i", "(double) x");
        }
        return "(" + real(depth - 1) + pick(" + ", " - ", " * ", " / ") + real(depth - 1) + ")";
    }

    private String condition(int depth) {
        String comparison = pick(" < ", " <= ", " == ", " != ", " > ", " >= ");
        return switch (random.nextInt(depth > 0 ? 7 : 6)) {
            case 0 -> wide(depth) + comparison + wide(0);
            case 1 -> real(0) + comparison + real(0);
            case 2 -> pick(node(1) + " == " + node(1), node(1) + " instanceof Other");
            case 6 -> "(" + condition(depth - 1) + pick(" && ", " || ") + condition(depth - 1) + ")";
            default -> integer(depth) + comparison + pick("i", "j", intPlace());
        };
    }

    private String operator() {
        return pick(" + ", " - ", " * ", " & ", " | ", " ^ ", " << ", " >> ", " >>> ", " + ", " ^ ");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
