package situ.analysis;

import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import situ.internal.Jvm;

/** What the analyses assume of methods that are not the application's. Patterns match "owner.name". */
final class JdkCalls {
    private static final String VALUE =
            "java/lang/(String|Boolean|Byte|Character|Short|Integer|Long|Float|Double)";
    private static final String COLLECTION =
            "java/util/\\w*(Collection|List|Set|Map|Map\\$Entry|Deque|Queue)";
    private static final String PLAIN_CONSTRUCTOR = "java/lang/\\w*(Object|Record|Exception|Error)\\.<init>";

    /** These run none of the application's code, if they are given only values. */
    private static final Pattern LEAF = anyOf(VALUE + "\\..*", PLAIN_CONSTRUCTOR,
            "java/lang/(Math|StrictMath|StringBuilder)\\..*", "java/lang/Enum\\.(ordinal|name)",
            "java/util/concurrent/atomic/Atomic(Integer|Long|Boolean)(Array)?\\..*", "java/util/Arrays\\..*");

    private static final Pattern NEVER_CALLS =
            anyOf("situ/Device\\..*", "java/util/Objects\\.requireNonNull");

    private static final String STREAM = "java/util/stream/(Int|Long|Double)?Stream";
    private static final String NEW_CURSOR = COLLECTION + "\\.(iterator|stream)|java/util/Arrays\\.stream|"
            + STREAM + "\\.(of|range|rangeClosed)";
    private static final Pattern MAKES_CURSOR = anyOf(NEW_CURSOR);
    private static final String STAGE =
            STREAM + "\\.(map\\w*|filter|boxed|as\\w*Stream|limit|skip|sorted|distinct)";
    private static final Pattern CONTINUES = anyOf(STAGE, "java/lang/StringBuilder\\.append");
    private static final Pattern GIVES_ELEMENT = anyOf(COLLECTION + "\\.(get\\w*|computeIfAbsent|peek\\w*)");
    private static final Pattern INDEXING = anyOf("java/util/(Array)?List\\.(get|size|isEmpty)");
    /** These are there to change their receiver. */
    private static final Pattern MUTATOR = anyOf(COLLECTION
                    + "\\.(add|put|push|pop|poll|offer|remove|clear|set|merge|compute|replace|retain|sort)\\w*",
            "java/lang/StringBu(ilder|ffer)\\.(append|insert|delete|set)\\w*",
            "java/util/BitSet\\.(set|clear|flip)",
            "java/util/concurrent/\\w*(Map|Queue|List)\\.(add|put|poll|offer|remove|clear|merge|compute)\\w*",
            "java/util/concurrent/atomic/\\w*\\.(\\w*And\\w*|set|add|increment|decrement)");
    /** These change nothing that was there before. */
    private static final Pattern PURE = anyOf(VALUE + "\\.(?!getChars|getBytes|toChars).*", PLAIN_CONSTRUCTOR,
            "java/lang/(Math|StrictMath)\\.(?!random).*", "java/util/Objects\\..*", "java/lang/Number\\..*",
            "java/(lang/StringBuilder|util/(ArrayList|ArrayDeque|(Hash|Tree)(Map|Set)))\\.<init>",
            ".*\\.(equals|hashCode|toString|compareTo|compare|getClass|ordinal|name)",
            COLLECTION + "\\.(get|getOrDefault|getKey|getValue|size|isEmpty|contains(Key|Value)?|indexOf)",
            COLLECTION + "\\.(iterator|of|keySet|values|entrySet|subList|(sub|head|tail)(Map|Set))",
            COLLECTION + "\\.(first|last|floor|ceiling|lower|higher)(Key|Entry)?",
            "java/util/Arrays\\.(copyOf|copyOfRange|binarySearch|asList)", "\\[.*\\.clone", NEW_CURSOR,
            "java/util/concurrent/atomic/Atomic(Integer|Long|Boolean)\\.<init>",
            "java/util/Optional\\w*\\.(isPresent|isEmpty|get\\w*|orElse)", "situ/Device\\.id");

    /** These change a LinkedHashMap that is in the order of access. */
    private static final Pattern REORDERS =
            anyOf("java/util/(\\w*Hash|Abstract|Sequenced)?Map\\.get(OrDefault)?");

    private static final Pattern PLAIN = anyOf(PLAIN_CONSTRUCTOR, "situ/Situ\\.(devices|deviceOf)");
    private static final Pattern OF_COLLECTION = anyOf(COLLECTION + "\\..*", "java/util/Iterator\\..*");

    private static final Pattern WRITES_ANY_ARRAY =
            anyOf("java/lang/System\\.arraycopy", "java/(nio|lang/(reflect|invoke))/.*");
    private static final Pattern WRITES_LIST =
            anyOf("java/util/List(Iterator)?\\.(set|sort|replaceAll)", "java/util/Collections\\..*");

    /** These change only their receiver. */
    private static final Pattern LOCAL = anyOf("java/lang/StringBuilder\\.(append|length|charAt|reverse)",
            COLLECTION + "\\.(add|addAll|put|push|pop|poll|peek)", "java/util/Iterator\\.(hasNext|next)",
            STAGE, STREAM + "\\.(sum|count|min|max|average|reduce|toList|toArray|\\w*Match|findFirst)");

    /** These reach beyond the heap, or into state that only the host has. */
    private static final Pattern HOST_ONLY = anyOf("situ/.*", "javax/.*",
            "java/io/(?!String|CharArray|ByteArray|\\w*Exception).*",
            "java/(nio/(file|channels)|net|sql|awt|time|lang/(reflect|invoke|ref)|util/(logging|prefs))/.*",
            "java/lang/System\\.(?!arraycopy|identityHashCode|lineSeparator).*",
            "java/lang/(Thread|ThreadLocal|Runtime|Process|ProcessBuilder|ClassLoader)\\..*",
            "java/lang/(Strict)?Math\\.random", "java/lang/Object\\.(wait|notify|notifyAll)",
            ".*\\.(printStackTrace|parallel|parallelStream)", "java/util/(Scanner|Timer)\\..*",
            "java/util/concurrent/\\w*(Executor|Future|Pool|Latch|ThreadLocal).*");

    private JdkCalls() {}

    static boolean mayCallBack(MethodInsnNode call) {
        return !matches(NEVER_CALLS, call) && !(matches(LEAF, call) && Program.takesOnlyValues(call.desc));
    }

    static boolean isPure(MethodInsnNode call) {
        return matches(PURE, call) && !(Jvm.hasAccessOrderedMaps() && matches(REORDERS, call));
    }

    /** The kinds of the program's arrays whose elements the method may read or write. */
    static int arraysUsed(MethodInsnNode call) {
        if (matches(NEVER_CALLS, call) || matches(PLAIN, call)) {
            return 0;
        }
        // A list may be a view of an array of references; a buffer or a stream, of any.
        boolean isOfCollection = matches(OF_COLLECTION, call);
        int kinds = isOfCollection ? ArrayKinds.OF_REFERENCES : matches(LEAF, call) ? 0 : ArrayKinds.ALL;
        for (Type parameter : Type.getArgumentTypes(call.desc)) {
            kinds |= isOfCollection ? 0 : ArrayKinds.heldBy(parameter);
        }
        return kinds;
    }

    /** The kinds of the program's arrays whose elements the method may write. */
    static int arraysWritten(MethodInsnNode call) {
        if (isPure(call) || matches(NEVER_CALLS, call)) {
            return 0;
        }
        int kinds = matches(WRITES_ANY_ARRAY, call) ? ArrayKinds.ALL
                : matches(WRITES_LIST, call)        ? ArrayKinds.OF_REFERENCES
                                                    : 0;
        for (Type parameter : Type.getArgumentTypes(call.desc)) {
            kinds |= parameter.getSort() == Type.ARRAY ? ArrayKinds.heldBy(parameter) : 0;
        }
        return kinds;
    }

    static boolean changesOnlyReceiver(MethodInsnNode call) {
        return matches(LOCAL, call);
    }

    static boolean indexesList(MethodInsnNode call) {
        return matches(INDEXING, call);
    }

    static boolean isMutator(MethodInsnNode call) {
        return matches(MUTATOR, call);
    }

    static boolean makesCursor(MethodInsnNode call) {
        return matches(MAKES_CURSOR, call);
    }

    /** Whether the result is the receiver, or is as private to the method as the receiver is. */
    static boolean continuesReceiver(MethodInsnNode call) {
        return matches(CONTINUES, call);
    }

    static boolean givesElement(MethodInsnNode call) {
        return matches(GIVES_ELEMENT, call);
    }

    static boolean needsHost(MethodInsnNode call) {
        return matches(HOST_ONLY, call);
    }

    private static Pattern anyOf(String... alternatives) {
        return Pattern.compile(String.join("|", alternatives));
    }

    private static boolean matches(Pattern pattern, MethodInsnNode call) {
        return pattern.matcher(call.owner + "." + call.name).matches();
    }
}
