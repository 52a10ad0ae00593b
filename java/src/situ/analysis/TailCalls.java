package situ.analysis;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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

    private record Edge(Class<?> owner, String method, String callee) {}

    /** The use is the place where the body's result is used on the way up; null if it is only returned. */
    private record Visit(Body body, String use) {}

    private static final int MOST_JUMPS = 16;

    private final Program program;
    private final Set<String> returned = new HashSet<>();
    private final Map<String, String> uses = new HashMap<>();
    private final Set<Body> returningBodies = new HashSet<>();
    private final Set<Body> usedBodies = new HashSet<>();
    private final Deque<Visit> pending = new ArrayDeque<>();
    private final Map<Edge, Boolean> edges = new ConcurrentHashMap<>();

    /** The function calls code of the JDK that may call the application or a proxy in turn. */
    private boolean calledBack;

    private boolean catches;

    private TailCalls(Program program, Class<?> function, String name, String descriptor) {
        this.program = program;
        Program.Targets entry = program.targets(function, name, descriptor, false);
        returned.add(name + descriptor);
        calledBack = entry.outside();
        catches = entry.outside();
        entry.bodies().forEach(body -> reach(body, null));
        while (!pending.isEmpty() && usedBodies.size() + returningBodies.size() <= Program.MOST_METHODS) {
            scan(pending.remove());
        }
    }

    /** Analyses the method of exactly this class. */
    public static TailCalls of(Class<?> function, String name, String descriptor) {
        return Program.analyse(program -> new TailCalls(program, function, name, descriptor));
    }

    /** What the bytecode shows of the result of each call with this key. */
    public Verdict verdict(String key) {
        if (pending.isEmpty() && !returned.contains(key)) {
            return Verdict.USED;
        }
        return pending.isEmpty() && !calledBack && !uses.containsKey(key) ? Verdict.RETURNED : Verdict.EITHER;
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
        return uses.containsKey(key) ? uses.get(key) + " waits for the outcome of " + method
                                     : method + " is called through code of the JDK";
    }

    private void reach(Body body, String use) {
        if ((use == null ? returningBodies : usedBodies).add(body)) {
            pending.add(new Visit(body, use));
        }
    }

    private void scan(Visit visit) {
        Body body = visit.body;
        catches |= body.code().tryCatchBlocks.stream().anyMatch(block -> block.type != null);
        for (AbstractInsnNode instruction : body.code().instructions) {
            if (instruction instanceof MethodInsnNode call) {
                scanCall(body, call, visit.use != null || isTail(body, call) ? visit.use : body.place(call));
                initialize(body, call.owner);
            } else if (instruction instanceof FieldInsnNode field) {
                initialize(body, field.owner);
            } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
                calledBack |= !Program.isLambda(dynamic) && !Program.takesOnlyValues(dynamic.desc);
            }
        }
    }

    private void initialize(Body user, String className) {
        program.initializers(user, className).forEach(body -> reach(body, body.place(null)));
    }

    private void scanCall(Body caller, MethodInsnNode call, String use) {
        if (use == null) {
            returned.add(call.name + call.desc);
        } else {
            uses.putIfAbsent(call.name + call.desc, use);
        }
        Program.Targets targets = program.targets(caller, call);
        targets.bodies().forEach(body -> reach(body, use));
        calledBack |= targets.outside() && JdkCalls.mayCallBack(call);
    }

    private synchronized boolean isTail(Edge edge) {
        boolean found = false;
        for (Body body : program.methodsNamed(edge.owner, edge.method)) {
            for (AbstractInsnNode instruction : body.code().instructions) {
                if (instruction instanceof MethodInsnNode call && edge.callee.equals(call.name + call.desc)) {
                    if (!isTail(body, call)) {
                        return false;
                    }
                    found = true;
                }
            }
        }
        return found;
    }

    /** Casts, jumps and boxing may lie between the call and the return. */
    private static boolean isTail(Body body, MethodInsnNode call) {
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
                return opcode == Opcodes.ARETURN ? result.getSort() >= Type.ARRAY
                                                 : result.equals(Type.getReturnType(body.code().desc));
            } else if (opcode >= 0 && opcode != Opcodes.CHECKCAST) {
                return false;
            }
        }
        return false;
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
