package situ.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.analysis.Program.Body;

/**
 * Finds the methods whose result a function only ever returns unchanged, however deep the call. A method is
 * known by its key, which is its name and descriptor, since the receiver's class is not known.
 */
public final class TailCalls {
    public static final String DEVICE_CALL = "call(Lsitu/Task;)Ljava/lang/Object;";
    public static final String DEVICE_CREATE =
            "create(Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;";

    /** With EITHER, only the stack at the time of the call can tell. */
    public enum Verdict { RETURNED, USED, EITHER }

    /** What becomes of a call's result, and the casts that it passes if it is returned. */
    public record Fate(Verdict verdict, Class<?>[] casts) {}

    private record Edge(Class<?> owner, String method, String callee) {}

    /** The use is the place where the body's result is used on the way up; null if it is only returned. */
    private record Visit(Body body, String use, List<Class<?>> casts) {}

    private static final int MOST_JUMPS = 16;

    private final Program program;
    private final Map<String, Set<List<Class<?>>>> returned = new HashMap<>();
    private final Map<String, String> uses = new HashMap<>();
    private final Set<Visit> returningBodies = new HashSet<>();
    private final Set<Body> usedBodies = new HashSet<>();
    private final Deque<Visit> pending = new ArrayDeque<>();
    private final Map<Edge, Boolean> edges = new ConcurrentHashMap<>();

    /** The function calls code of the JDK that may call the application or a proxy in turn. */
    private boolean calledBack;

    /** The function indexes lists of the JDK, which may call the proxy of another list and nothing else. */
    private boolean readsLists;
    private boolean catches;

    private TailCalls(Program program, Class<?> function, String name, String descriptor) {
        this.program = program;
        Program.Targets entry = program.targets(function, name, descriptor, false);
        noteReturned(name + descriptor, List.of());
        calledBack = entry.outside();
        catches = entry.outside();
        entry.bodies().forEach(body -> reach(new Visit(body, null, List.of())));
        while (!pending.isEmpty() && usedBodies.size() + returningBodies.size() <= Program.MOST_METHODS) {
            scan(pending.remove());
        }
    }

    /** Analyses the method of exactly this class. */
    public static TailCalls of(Class<?> function, String name, String descriptor) {
        return Program.analyse(program -> new TailCalls(program, function, name, descriptor));
    }

    /** What the bytecode shows of the result of each call with this key. */
    public Fate fate(String key, boolean isJdkMethod) {
        Set<List<Class<?>>> ways = returned.getOrDefault(key, Set.of());
        if (ways.size() != 1) {
            return new Fate(Verdict.USED, new Class<?>[0]);
        }
        boolean isCertain =
                pending.isEmpty() && !calledBack && !(readsLists && isJdkMethod) && !uses.containsKey(key);
        return new Fate(isCertain ? Verdict.RETURNED : Verdict.EITHER,
                ways.iterator().next().toArray(new Class<?>[0]));
    }

    /** Whether the methods of this name return unchanged the result of each call with the callee's key. */
    public boolean passesOn(Class<?> owner, String method, String callee) {
        return edges.computeIfAbsent(new Edge(owner, method, callee), this::isTail);
    }

    /** Whether the function may handle the exception of a call. */
    public boolean catchesExceptions() {
        return catches || !pending.isEmpty();
    }

    public String whyNotReturned(String key, String method) {
        if (returned.getOrDefault(key, Set.of()).size() > 1) {
            return "it casts the result of " + method + " to different classes";
        }
        return uses.containsKey(key) ? uses.get(key) + " waits for the outcome of " + method
                                     : method + " is called through code of the JDK";
    }

    private void noteReturned(String key, List<Class<?>> casts) {
        returned.computeIfAbsent(key, absent -> new HashSet<>()).add(casts);
    }

    private void reach(Visit visit) {
        if (visit.use == null ? returningBodies.add(visit) : usedBodies.add(visit.body)) {
            pending.add(visit);
        }
    }

    private void scan(Visit visit) {
        Body body = visit.body;
        catches |= body.code().tryCatchBlocks.stream().anyMatch(block -> block.type != null);
        for (AbstractInsnNode instruction : body.code().instructions) {
            if (instruction instanceof MethodInsnNode call) {
                scanCall(visit, call);
                initialize(body, call.owner);
            } else if (instruction instanceof FieldInsnNode field) {
                initialize(body, field.owner);
            } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
                calledBack |= !Program.isLambda(dynamic) && !Program.takesOnlyValues(dynamic.desc);
            }
        }
    }

    private void initialize(Body user, String className) {
        program.initializers(user, className)
                .forEach(body -> reach(new Visit(body, body.place(null), List.of())));
    }

    private void scanCall(Visit caller, MethodInsnNode call) {
        List<Class<?>> casts = new ArrayList<>();
        String use =
                caller.use != null || isTail(caller.body, call, casts) ? caller.use : caller.body.place(call);
        casts.addAll(caller.casts);
        List<Class<?>> checked = use == null ? thatCanFail(casts, caller.body, call) : List.of();
        if (use == null) {
            noteReturned(call.name + call.desc, checked);
        } else {
            uses.putIfAbsent(call.name + call.desc, use);
        }
        Program.Targets targets = program.targets(caller.body, call);
        targets.bodies().forEach(body -> reach(new Visit(body, use, checked)));
        if (targets.outside() && JdkCalls.indexesList(call) && !program.hasSubtypeOf(Collection.class)) {
            readsLists = true;
        } else {
            calledBack |= targets.outside() && JdkCalls.mayCallBack(call);
        }
    }

    private static List<Class<?>> thatCanFail(List<Class<?>> casts, Body caller, MethodInsnNode call) {
        Type result = Type.getReturnType(call.desc);
        Class<?> known = casts.isEmpty() || result.getSort() < Type.ARRAY
                ? null
                : Program.load(caller.owner(), result.getInternalName());
        return casts.stream()
                .filter(cast -> known == null || !cast.isAssignableFrom(known))
                .distinct()
                .toList();
    }

    private synchronized boolean isTail(Edge edge) {
        boolean found = false;
        for (Body body : program.methodsNamed(edge.owner, edge.method)) {
            for (AbstractInsnNode instruction : body.code().instructions) {
                if (instruction instanceof MethodInsnNode call && edge.callee.equals(call.name + call.desc)) {
                    if (!isTail(body, call, new ArrayList<>())) {
                        return false;
                    }
                    found = true;
                }
            }
        }
        return found;
    }

    /** Jumps, boxing, a variable and casts, which are added to the list, may lie before the return. */
    private static boolean isTail(Body body, MethodInsnNode call, List<Class<?>> casts) {
        Type result = Type.getReturnType(call.desc);
        if (result.getSort() == Type.VOID || isInTry(body, call)) {
            return false;
        }
        AbstractInsnNode next = call.getNext();
        for (int jumps = 0; next != null && jumps < MOST_JUMPS; next = next.getNext()) {
            int opcode = next.getOpcode();
            if (opcode == Opcodes.GOTO) {
                next = ((JumpInsnNode) next).label;
                jumps++;
            } else if (next instanceof MethodInsnNode box && isBoxing(box, result)) {
                result = Type.getReturnType(box.desc);
            } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.ARETURN) {
                return opcode == Opcodes.ARETURN ? result.getSort() >= Type.ARRAY && !casts.contains(null)
                                                 : result.equals(Type.getReturnType(body.code().desc));
            } else if ((opcode == Opcodes.IFEQ || opcode == Opcodes.IFNE)
                    && result.equals(Type.BOOLEAN_TYPE)) {
                next = rejoinOf((JumpInsnNode) next);
                jumps++;
                if (next == null) {
                    return false;
                }
            } else if (opcode == Opcodes.CHECKCAST) {
                casts.add(Program.load(body.owner(), ((TypeInsnNode) next).desc));
            } else if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
                next = reloadOf((VarInsnNode) next);
                if (next == null) {
                    return false;
                }
            } else if (opcode >= 0) {
                return false;
            }
        }
        return false;
    }

    /** In `a && f()` javac tests the result and pushes it again. Gives one of those pushes; else null. */
    private static AbstractInsnNode rejoinOf(JumpInsnNode test) {
        boolean jumpsIfTrue = test.getOpcode() == Opcodes.IFNE;
        AbstractInsnNode ifTrue = runsAfter(jumpsIfTrue ? test.label : test);
        AbstractInsnNode ifFalse = runsAfter(jumpsIfTrue ? test : test.label);
        boolean isSame = ifTrue.getOpcode() == Opcodes.ICONST_1 && ifFalse.getOpcode() == Opcodes.ICONST_0;
        return isSame && runsAfter(ifTrue) == runsAfter(ifFalse) ? ifFalse : null;
    }

    /** The next instruction that is no label or goto, unless there are too many. */
    private static AbstractInsnNode runsAfter(AbstractInsnNode instruction) {
        AbstractInsnNode next = instruction.getNext();
        for (int jumps = 0;
                next.getOpcode() < 0 || next.getOpcode() == Opcodes.GOTO && jumps++ < MOST_JUMPS;) {
            next = next.getOpcode() < 0 ? next.getNext() : ((JumpInsnNode) next).label;
        }
        return next;
    }

    /** The instruction that runs after the store, if it loads the same variable; else null. */
    private static AbstractInsnNode reloadOf(VarInsnNode store) {
        AbstractInsnNode next = runsAfter(store);
        boolean loads = next.getOpcode() == store.getOpcode() - Opcodes.ISTORE + Opcodes.ILOAD;
        return loads && ((VarInsnNode) next).var == store.var ? next : null;
    }

    private static boolean isBoxing(MethodInsnNode call, Type primitive) {
        return primitive.getSort() < Type.ARRAY && call.name.equals("valueOf")
                && Program.isValue(Type.getObjectType(call.owner)) && !call.owner.equals("java/lang/String")
                && call.desc.startsWith("(" + primitive.getDescriptor() + ")");
    }

    private static boolean isInTry(Body body, AbstractInsnNode instruction) {
        InsnList code = body.code().instructions;
        int index = code.indexOf(instruction);
        for (TryCatchBlockNode block : body.code().tryCatchBlocks) {
            if (code.indexOf(block.start) <= index && index < code.indexOf(block.end)) {
                return true;
            }
        }
        return false;
    }
}
