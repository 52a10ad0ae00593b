package situ.analysis;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import situ.analysis.Origins.Kind;
import situ.analysis.Program.Body;
import situ.internal.Jvm;

/** What a method and all that it reaches may do besides computing a result. */
public final class Effects {
    /** The receiver is NEW if only the function can have seen it, STATIC, or else THIS. */
    private record Visit(Body body, Kind receiver) {}

    private final Program program;
    private final Set<Visit> reached = new HashSet<>();
    private final Deque<Visit> pending = new ArrayDeque<>();

    /** The first thing found that must happen exactly once; null if there is none. */
    private String effect;

    private boolean needsHost;

    private final Set<String> staticsRead = new HashSet<>();
    private final int generation = Jvm.generation();

    /** Sets of {@link ArrayKinds}. Its own arrays are those that a method made itself. */
    private int arraysUsed;
    private int arraysWritten;
    private int ownArraysWritten;
    private int staticArraysSet;
    private int staticArraysRead;
    private boolean passesArrayToOverride;

    /** The name and descriptor of methods that are left out, with the tasks of Device.call; or null. */
    private final String remoteMethod;

    private Effects(Program program, Class<?> owner, String name, String descriptor, String remoteMethod) {
        this.program = program;
        this.remoteMethod = remoteMethod;
        Program.Targets entry = program.targets(owner, name, descriptor, !name.equals("<init>"));
        reach(entry);
        if (entry.outside()) {
            unknown("the function is not the application's own code");
            reachCallbacks(name);
        }
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            reach(program.lambdasOf(owner, parameter));
        }
        while (!pending.isEmpty() && reached.size() <= Program.MOST_METHODS) {
            scan(pending.remove());
        }
        if (!pending.isEmpty()) {
            unknown("it is too large to analyse");
        }
    }

    /** For a method of the class, its overriding methods, and the lambdas that they may be given. */
    public static Effects of(Class<?> owner, String name, String descriptor) {
        return Program.analyse(program -> new Effects(program, owner, name, descriptor, null));
    }

    /** The same, without tasks of Device.call and without methods of that name and descriptor. */
    public static Effects around(String remoteMethod, Class<?> owner, String name, String descriptor) {
        return Program.analyse(program -> new Effects(program, owner, name, descriptor, remoteMethod));
    }

    /** The kinds of arrays whose elements it may read or write. */
    public int arraysUsed() {
        return arraysUsed;
    }

    /** The kinds of arrays that others can see and that it may write unannounced. */
    public int arraysWritten() {
        return arraysWritten | ownArraysWritten & staticArraysSet;
    }

    /** The kinds of arrays that it may read from static fields that are not final. */
    public int staticArraysRead() {
        return staticArraysRead;
    }

    /** Whether it writes arrays, and gives one to a method that is chosen by its receiver's class. */
    public boolean mayWriteThroughOverride() {
        return passesArrayToOverride && arraysWritten != 0;
    }

    /** False once the application has gained a class or a lambda. */
    public boolean isCurrent() {
        return generation == Jvm.generation();
    }

    /**
     * Whether the method reaches I/O, a call of Situ, a static field that only the host can serve, or a
     * write to an object in a static field.
     */
    public boolean needsHost() {
        return needsHost;
    }

    /** Says why the method cannot be abandoned and run again; null if it can. */
    public String firstEffect() {
        return effect;
    }

    public boolean mayReadStatic(String name) {
        return !pending.isEmpty() || staticsRead.contains(name);
    }

    private void unknown(String reason) {
        needsHost = true;
        arraysUsed = ArrayKinds.ALL;
        arraysWritten = ArrayKinds.ALL;
        effect = effect == null ? reason : effect;
    }

    private void note(Body body, AbstractInsnNode instruction, String action) {
        effect = effect == null ? body.place(instruction) + " " + action : effect;
    }

    private void reach(Program.Targets targets) {
        reach(targets, Kind.OTHER);
    }

    private void reach(Program.Targets targets, Kind receiver) {
        for (Body body : targets.bodies()) {
            boolean isNew = isOwn(receiver) || body.code().name.equals("<init>");
            Visit visit = new Visit(body, isNew ? Kind.NEW : receiver == Kind.STATIC ? receiver : Kind.THIS);
            if (!(body.code().name + body.code().desc).equals(remoteMethod) && reached.add(visit)) {
                pending.add(visit);
            }
        }
    }

    private void scan(Visit visit) {
        Body body = visit.body;
        for (TryCatchBlockNode block : body.code().tryCatchBlocks) {
            if ("java/lang/Throwable".equals(block.type) || "java/lang/Error".equals(block.type)) {
                note(body, block.handler, "catches every error");
            }
        }
        // The method that stands for a lambda has no operands to follow.
        Origins origins = body.owner().isHidden()
                ? null
                : new Origins(Type.getInternalName(body.owner()), body.code(), visit.receiver);
        int index = 0;
        for (AbstractInsnNode instruction : body.code().instructions) {
            int opcode = instruction.getOpcode();
            boolean stores =
                    opcode == Opcodes.PUTFIELD || opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE;
            if (ArrayKinds.accessedBy(opcode) != 0) {
                scanElement(visit, opcode, origins.ofOperand(index, stores ? 2 : 1));
            }
            if (instruction instanceof MethodInsnNode call) {
                boolean hasReceiver = origins != null && opcode != Opcodes.INVOKESTATIC;
                boolean isPlain = hasReceiver && !takesForeignFunction(origins, index, call);
                scanCall(body, call, call, isPlain ? origins.of(index, call) : Kind.OTHER);
            } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
                scanDynamic(body, dynamic);
            } else if (stores && !isOwn(origins.of(index, instruction))) {
                needsHost |= origins.of(index, instruction) == Kind.STATIC;
                note(body, instruction,
                        instruction instanceof FieldInsnNode field ? "writes the field " + field.name
                                                                   : "writes to an array");
            } else if (opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC) {
                scanStatic(body, (FieldInsnNode) instruction);
            }
            index++;
        }
    }

    private void scanElement(Visit visit, int opcode, Kind origin) {
        int arrays = ArrayKinds.accessedBy(opcode);
        arraysUsed |= isOwn(origin) ? 0 : arrays;
        if (opcode < Opcodes.IASTORE) {
            return;
        }
        if (isOwn(origin)) {
            ownArraysWritten |= arrays;
        } else if (origin != Kind.STATIC || visit.receiver == Kind.STATIC
                || !readsAssignableArray(visit.body)) {
            arraysWritten |= arrays;
        }
    }

    /**
     * In such a method, the agent announces each store to an array that comes straight from a static field.
     */
    private boolean readsAssignableArray(Body body) {
        return Arrays.stream(body.code().instructions.toArray())
                .anyMatch(each
                        -> each instanceof FieldInsnNode field && each.getOpcode() == Opcodes.GETSTATIC
                                && field.desc.startsWith("[") && program.isAssignable(body, field));
    }

    /** Whether nothing outside the function can have seen the object yet. */
    private static boolean isOwn(Kind origin) {
        return origin == Kind.NEW || origin == Kind.CURSOR || origin == Kind.UNREACHED;
    }

    /**
     * A stream calls the functions that it is given, and only a lambda of this method is sure to be scanned.
     */
    private static boolean takesForeignFunction(Origins origins, int index, MethodInsnNode call) {
        Type[] parameters = Type.getArgumentTypes(call.desc);
        for (int i = 0; call.owner.startsWith("java/util/stream/") && i < parameters.length; i++) {
            if (!Program.isValue(parameters[i])
                    && origins.ofOperand(index, parameters.length - 1 - i) != Kind.LAMBDA) {
                return true;
            }
        }
        return false;
    }

    private void scanStatic(Body body, FieldInsnNode field) {
        int arrays = Program.crossesWithArray(body, field) ? ArrayKinds.heldBy(Type.getType(field.desc)) : 0;
        if (field.getOpcode() == Opcodes.PUTSTATIC) {
            staticArraysSet |= arrays;
            needsHost = true;
            note(body, field, "writes the static field " + field.name);
            return;
        }
        staticsRead.add(field.name);
        staticArraysRead |= arrays != 0 && program.isAssignable(body, field) ? arrays : 0;
        if (field.owner.equals("java/lang/System")) {
            needsHost = true;
        } else if (!Program.takesOnlyValues("(" + field.desc + ")V")) {
            needsHost |= program.holdsHostObject(body, field);
        }
    }

    private void scanCall(Body body, AbstractInsnNode place, MethodInsnNode call, Kind receiver) {
        Program.Targets targets = program.targets(body, call);
        reach(targets, receiver);
        passesArrayToOverride |=
                targets.bodies().size() > 1 && call.desc.lastIndexOf('[', call.desc.indexOf(')')) > 0;
        if (!targets.outside()) {
            return;
        }
        arraysUsed |= JdkCalls.arraysUsed(call);
        arraysWritten |= JdkCalls.arraysWritten(call);
        needsHost |= JdkCalls.needsHost(call) || receiver == Kind.STATIC && JdkCalls.isMutator(call);
        if (!JdkCalls.isPure(call) && !(isOwn(receiver) && JdkCalls.changesOnlyReceiver(call))) {
            note(body, place, "calls " + call.owner.replace('/', '.') + "." + call.name);
        }
        if (JdkCalls.mayCallBack(call)) {
            reachCallbacks(call.name);
        }
    }

    private void scanDynamic(Body body, InvokeDynamicInsnNode dynamic) {
        String bootstrap = dynamic.bsm.getOwner();
        if (Program.isLambda(dynamic)) {
            if (remoteMethod == null || !dynamic.desc.endsWith(")Lsitu/Task;")) {
                scanCall(body, dynamic, Program.implementationOf(dynamic), Kind.OTHER);
            }
        } else if (bootstrap.equals("java/lang/invoke/StringConcatFactory")) {
            if (!Program.takesOnlyValues(dynamic.desc)) {
                reachCallbacks("toString");
            }
        } else if (bootstrap.startsWith("java/lang/runtime/")) {
            reachCallbacks(dynamic.name);
        } else {
            unknown(body.place(dynamic) + " links a call through " + bootstrap);
        }
    }

    /** The methods through which the JDK's method of this name may look at the application's objects. */
    private void reachCallbacks(String name) {
        String object = "Ljava/lang/Object;";
        if (name.matches("toString|valueOf|append|format(ted)?|join")) {
            reach(program.targets(Object.class, "toString", "()Ljava/lang/String;", true));
        } else {
            reach(program.targets(Object.class, "hashCode", "()I", true));
            reach(program.targets(Object.class, "equals", "(" + object + ")Z", true));
            reach(program.targets(Comparable.class, "compareTo", "(" + object + ")I", true));
            reach(program.targets(Comparator.class, "compare", "(" + object + object + ")I", true));
        }
    }
}
