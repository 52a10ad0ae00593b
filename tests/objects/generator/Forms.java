import java.util.List;

/** The types that programs use. {@link Expressions#fill} explains the words that start with a dollar. */
final class Forms {
    static final List<String> PRIMITIVES =
            List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

    static final Form BOX = new Form("Box", Form.Passing.PROXY);

    /** As a lambda's parameter it may be an Integer. */
    static final Form INDEX = new Form("int", Form.Passing.VALUE).read("(int) $it");

    static final Form POINT =
            new Form("Point", Form.Passing.IDENTITY)
                    .made("new Point($int, $index)", "new Point(1, 2)")
                    .read("$it.x()", "($it == $same ? 1 : 0)", "($it.equals($same) ? 1 : 0)");

    /** It captures, because Java leaves open whether a lambda that does not is one object. */
    static final Form LAMBDA = new Form("IntSupplier", Form.Passing.IDENTITY)
                                       .made("Values.constant($int)")
                                       .read("$it.getAsInt()", "($it == $same ? 1 : 0)");

    static final Form NODE = new Form("Node", Form.Passing.STATIC)
                                     .made("NIL", "new Node($int, NIL)", "new Node($int, $same)")
                                     .read("$it.value", "$it.next.value", "($it == NIL ? 1 : 0)",
                                             "($it.next == $same ? 1 : 0)", "$it.distanceTo(NIL)")
                                     .written("$it.value += $int;", "$it.add($int);", "$it.next = $same;",
                                             "$it.next.value = $int;");

    /** A field that points to a node. It is given only nodes that a static field reaches. */
    static final Form LINK = new Form("Node", Form.Passing.PROXY)
                                     .made("NIL")
                                     .read("$it.value", "($it == NIL ? 1 : 0)", "($it == $node ? 1 : 0)",
                                             "$it.distanceTo(NIL)")
                                     .written("$it = $node;", "$it.value += $int;", "$it.add($int);");

    static final Form KIND =
            new Form("Kind", Form.Passing.IDENTITY)
                    .made("Kind.FIRST", "Kind.SECOND")
                    .read("$it.hits", "$it.hits++", "$it.marks[$index]", "Kind.values()[$slot].hits")
                    .written("$it.hits += $int;", "$it.hit();", "$it.marks[$index] = $int;",
                            "Kind.FIRST.hits++;");

    static final Form BUILDER =
            new Form("StringBuilder", Form.Passing.STATIC)
                    .made("new StringBuilder()", "new StringBuilder(\"start\")")
                    .read("$it.length()", "$it.toString().hashCode()")
                    .written("$it.append($int);", "$it.append('\\u0416');", "$it.insert(0, $index);",
                            "$it.reverse();", "$it.setLength($index);");

    static final Form TEXT = new Form("String", Form.Passing.VALUE)
                                     .made("\"text\" + $int")
                                     .read("$it.length()", "$it.hashCode()")
                                     .written("$it += $index;");

    /** Those whose elements are numbers, so that code can be run for each. */
    static final List<Form> COLLECTIONS = List.of(
            new Form("List<Integer>", Form.Passing.PROXY)
                    .made("new ArrayList<Integer>(List.of($int, $int))",
                            "new LinkedList<Integer>(List.of($int))")
                    .read("$it.size()", "$it.hashCode()", "$it.indexOf($index)",
                            "$it.stream().mapToInt($v -> $v).sum()")
                    .written("$it.add($int);", "$it.add(0, $int);", "Collections.addAll($it, $int, $int);",
                            "$it.removeIf($v -> $v % 4 == $index);", "$it.replaceAll($v -> $v + $index);",
                            "Collections.sort($it);", "Collections.reverse($it);"),
            new Form("Set<Integer>", Form.Passing.PROXY)
                    .made("new HashSet<Integer>(List.of($int, $int))", "new TreeSet<Integer>(List.of($int))",
                            "new LinkedHashSet<Integer>()")
                    .read("$it.size()", "$it.hashCode()", "($it.contains($index) ? 1 : 0)")
                    .written("$it.add($int);", "$it.remove($index);",
                            "Collections.addAll($it, $index, $int);"),
            new Form("Deque<Integer>", Form.Passing.PROXY)
                    .made("new ArrayDeque<Integer>(List.of($int))")
                    .read("$it.size()", "Objects.hashCode($it.peekLast())", "Objects.hashCode($it.poll())")
                    .written("$it.push($int);", "$it.addLast($int);", "$it.clear();"));

    static final List<Form> COUNTERS = List.of(
            new Form("Map<Integer, Integer>", Form.Passing.PROXY)
                    .made("new HashMap<Integer, Integer>()", "new TreeMap<Integer, Integer>()",
                            "new ConcurrentHashMap<Integer, Integer>()")
                    .read("$it.size()", "(int) $it.getOrDefault($index, -1)", "$it.hashCode()")
                    .written("$it.put($index, $int);", "$it.merge($index, $int, Integer::sum);",
                            "$it.remove($index);", "for (int $v = 0; $v < 14; $v++) $it.put($v * $far, $v);"),
            new Form("AtomicInteger", Form.Passing.PROXY)
                    .made("new AtomicInteger($int)")
                    .read("$it.get()", "$it.getAndIncrement()")
                    .written("$it.set($int);", "$it.addAndGet($int);", "$it.updateAndGet($v -> $v * 3);"),
            new Form("AtomicLong", Form.Passing.PROXY)
                    .made("new AtomicLong($int)")
                    .read("$it.intValue()", "(int) $it.incrementAndGet()")
                    .written("$it.addAndGet($int * 0x100000001L);", "$it.compareAndSet($it.get(), $int);"));

    private Forms() {}

    static Form primitive(String type) {
        Form form = new Form(type, Form.Passing.VALUE).made(element(type));
        if (type.equals("boolean")) {
            return form.read("($it ? 1 : 0)").written("$it ^= true;");
        }
        return form.read("(int) $it", "(int) $it", "(int) $it++").written("$it += $int;", "$it++;");
    }

    /** Each has at least four elements, and some have more than 8 KB. */
    static Form array(String type) {
        String element = element(type);
        String small = "new %s[] {%s, %2$s, %2$s, %2$s}".formatted(type, element);
        String large = "new %s[%d + $far]".formatted(type, 8200 / bytes(type));
        String named = "{ " + type + "[] $t = $it; ";
        String change = type.equals("boolean") ? " ^= true;" : " += $int;";
        return new Form(type + "[]", Form.Passing.IDENTITY)
                .made(small, "new " + type + "[4 + $index]", large, "$same.clone()",
                        "Arrays.copyOf($same, 9)")
                .read("Objects.hashCode($it[$index])", "Objects.hashCode($it[$index])",
                        "Arrays.hashCode($it)", "Arrays.hashCode($it)", "$it.length",
                        "($it == $same ? 1 : 0)")
                .written("$it[$index] = " + element + ";", "$it[$index]" + change,
                        named + "$t[$far % $t.length] = " + element + "; }",
                        named + "$t[$t.length - 1]" + change + " }",
                        named + "for (int $v = $index; $v < $t.length; $v += 1 + $far) $t[$v] = $t[0]; }",
                        "Arrays.fill($it, " + element + ");", "Arrays.fill($it, 1, 3, " + element + ");",
                        "System.arraycopy($same, $slot, $it, $slot, 3);", sorting(type));
    }

    private static String sorting(String type) {
        return switch (type) {
            case "boolean" -> "$it[0] = !$it[3];";
            case "String" -> "Collections.reverse(Arrays.asList($it));";
            default -> "Arrays.sort($it, 0, 4);";
        };
    }

    private static String element(String type) {
        return switch (type) {
            case "boolean" -> "$int % 2 == 0";
            case "long" -> "$int * 0x100000001L";
            case "float", "double" -> "(" + type + ") Values.real($int)";
            case "String" -> "\"s\" + $int";
            default -> "(" + type + ") $int";
        };
    }

    private static int bytes(String type) {
        return switch (type) {
            case "boolean", "byte" -> 1;
            case "char", "short" -> 2;
            case "long", "double" -> 8;
            default -> 4;
        };
    }

    /** The ways to reach an array, a record, a lambda or a node. */
    static List<Form> holders(Form item) {
        String type = item.type;
        Form.Passing value = item.crosses() ? Form.Passing.VALUE : Form.Passing.STATIC;
        Form.Passing identity = item.crosses() ? Form.Passing.IDENTITY : Form.Passing.STATIC;
        Form.Passing proxy = item.crosses() ? Form.Passing.PROXY : Form.Passing.STATIC;
        return List.of(new Form(type, identity).holding(item, "$it").made("$item"),
                new Form("Object", identity).holding(item, "(($Item) $it)").made("$item"),
                new Form(type + "[]", identity)
                        .holding(item, "$it[$slot]", "Arrays.stream($it).findFirst().get()")
                        .made("new $Item[] {$item, $item}")
                        .written("$it[$slot] = $item;", "Arrays.fill($it, $item);"),
                new Form("Object[][]", identity)
                        .holding(item, "(($Item) $it[$slot][0])")
                        .made("new Object[][] {{$item}, {$item, \"text\"}}")
                        .written("$it[$slot][0] = $item;", "$it[$slot] = new Object[] {$item};",
                                "$it[0] = $it[1];"),
                new Form("Optional<" + type + ">", value)
                        .holding(item, "$it.get()")
                        .made("Optional.of($item)"),
                new Form("Wrapper<" + type + ">", identity)
                        .holding(item, "$it.item()")
                        .made("new Wrapper<$Item>($item)"),
                new Form("Supplier<" + type + ">", identity)
                        .holding(item, "$it.get()")
                        .made("Values.capture($item)"),
                new Form("List<" + type + ">", proxy)
                        .holding(item, "$it.get($slot)", "$it.stream().skip($slot).findFirst().get()")
                        .made("new ArrayList<$Item>(List.of($item, $item))")
                        .read("$it.indexOf($item)")
                        .written("$it.set($slot, $item);", "$it.add(0, $item);",
                                "Collections.swap($it, 0, 1);",
                                "{ $Item $t = $item; $it.add($t); $it.remove($t); }"),
                new Form("Map<Integer, " + type + ">", proxy)
                        .holding(item, "$it.get(0)", "$it.getOrDefault($index, $it.get(0))",
                                "$it.values().iterator().next()", "$it.computeIfAbsent($index, $v -> $fresh)")
                        .made("new HashMap<Integer, $Item>(Map.of(0, $item))")
                        .written("$it.put($index, $item);"),
                new Form("AtomicReference<" + type + ">", proxy)
                        .holding(item, "$it.get()")
                        .made("new AtomicReference<$Item>($item)")
                        .read("($it.compareAndSet($it.get(), $item) ? 1 : 0)")
                        .written("$it.set($item);", "$it.compareAndSet($item, $item);"),
                new Form("Slot<" + type + ">", proxy)
                        .holding(item, "$it.item", "$it.item()")
                        .made("new Slot<$Item>($item)")
                        .written("$it.item = $item;", "$it.keep($item);"));
    }
}
