package situ.agent;

import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.internal.Jvm;
import situ.internal.proxy.Stubs;

/**
 * Guards each call by which the JDK would look into a proxy for the program, and find it empty:
 *
 * <pre>
 * field.get(node)     becomes    field.get(ReflectionHooks.toRead(field, node))
 * list.getClass()     becomes    RealClass.of(list.getClass())</pre>
 *
 * <p>A guard adds no branch, and keeps the call's operands in locals past the method's own. So the stack map
 * frames stay valid, and a program that makes no such call pays nothing.
 */
final class ReflectionGuards {
    private static final String HOOKS = "situ/internal/proxy/ReflectionHooks";
    private static final String HANDLES = "situ/internal/proxy/FieldHandles";
    private static final String OBJECT = Stubs.OBJECT;
    private static final String FIELD = "Ljava/lang/reflect/Field;";
    private static final String HANDLE = "Ljava/lang/invoke/MethodHandle;";
    private static final String MEMBERS = "[Ljava/lang/reflect/Member;";

    private enum Kind {
        GET_CLASS,
        IS_INSTANCE,
        CLONE,
        LIST_MEMBERS,
        READ,
        WRITE,
        RAW_ACCESS,
        MAKE_ACCESSOR,
        MAKE_MODE,
        MAKE_INVOKER,
        REVEAL,
        DEFINE_HIDDEN,
    }

    private final MethodInsnNode call;
    private final Type[] parameters;
    /** The local that takes the receiver. The arguments follow. */
    private final int receiver;
    private final InsnList before = new InsnList();
    private final InsnList after = new InsnList();

    private ReflectionGuards(MethodInsnNode call, int freeLocal) {
        this.call = call;
        this.parameters = Type.getArgumentTypes(call.desc);
        this.receiver = freeLocal;
    }

    static void guard(Helpers helpers, MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode call && isGuarded(call) && !isOnThis(method, call)) {
                ReflectionGuards guard = new ReflectionGuards(call, method.maxLocals);
                guard.write(kindOf(call));
                method.instructions.insertBefore(call, guard.before);
                method.instructions.insert(call, guard.after);
            } else if (instruction instanceof InvokeDynamicInsnNode lambda && helpers.canGrow()) {
                guardReference(helpers, lambda);
            }
        }
    }

    static boolean isGuarded(MethodInsnNode call) {
        return call.getOpcode() != Opcodes.INVOKESPECIAL && kindOf(call) != null;
    }

    private static boolean isOnThis(MethodNode method, MethodInsnNode call) {
        return (method.access & Opcodes.ACC_STATIC) == 0 && call.desc.startsWith("()")
                && call.getPrevious() instanceof VarInsnNode load && load.var == 0;
    }

    /** A method reference such as {@code updater::get} is led through a method that has the guard. */
    private static void guardReference(Helpers helpers, InvokeDynamicInsnNode lambda) {
        if (!lambda.bsm.getName().equals("metafactory") || !(lambda.bsmArgs[1] instanceof Handle target)
                || target.getTag() != Opcodes.H_INVOKEVIRTUAL) {
            return;
        }
        MethodInsnNode call = new MethodInsnNode(
                Opcodes.INVOKEVIRTUAL, target.getOwner(), target.getName(), target.getDesc());
        Handle guarded = guardedMethod(helpers, call, Type.getArgumentTypes(lambda.desc));
        if (guarded != null) {
            lambda.bsmArgs = lambda.bsmArgs.clone();
            lambda.bsmArgs[1] = guarded;
        }
    }

    /** Devices have no helpers, so what they can run must do without one. */
    private static Handle guardedMethod(Helpers helpers, MethodInsnNode call, Type[] captured) {
        Kind kind = kindOf(call);
        if (kind == Kind.GET_CLASS && captured.length == 0) {
            return new Handle(Opcodes.H_INVOKESTATIC, Stubs.REAL_CLASS, "getClass",
                    "(" + OBJECT + ")Ljava/lang/Class;", false);
        }
        if (kind == null || kind == Kind.GET_CLASS || kind == Kind.IS_INSTANCE || kind == Kind.CLONE) {
            return null;
        }
        MethodNode helper = Outlines.ofCall(
                helpers, call, captured.length > 0 ? captured[0] : Type.getObjectType(call.owner));
        guard(helpers, helper);
        return new Handle(
                Opcodes.H_INVOKESTATIC, helpers.type().name, helper.name, helper.desc, helpers.isInterface());
    }

    /** Null for a call that needs no guard. */
    private static Kind kindOf(MethodInsnNode call) {
        if (call.name.equals("getClass") || call.name.equals("clone")) {
            return kindOfObjectMethod(call);
        }
        return switch (call.owner) {
            case "java/lang/Class" -> kindOfClassMethod(call.name);
            case "java/lang/reflect/Field" -> kindOfFieldMethod(call);
            case "java/lang/invoke/MethodHandles", "java/lang/invoke/MethodHandles$Lookup" ->
                kindOfLookupMethod(call.name);
            case "java/lang/invoke/VarHandle" ->
                call.name.equals("toMethodHandle") ? Kind.MAKE_MODE : kindOfAtomicMethod(call);
            case "java/util/concurrent/atomic/AtomicIntegerFieldUpdater",
                    "java/util/concurrent/atomic/AtomicLongFieldUpdater",
                    "java/util/concurrent/atomic/AtomicReferenceFieldUpdater" ->
                kindOfAtomicMethod(call);
            case "sun/misc/Unsafe", "jdk/internal/misc/Unsafe" ->
                call.desc.startsWith("(" + OBJECT + "J") ? Kind.RAW_ACCESS : null;
            default -> null;
        };
    }

    private static Kind kindOfObjectMethod(MethodInsnNode call) {
        if (call.getOpcode() == Opcodes.INVOKESTATIC || call.owner.startsWith("[")) {
            return null;
        }
        return switch (call.name + call.desc) {
            case "getClass()Ljava/lang/Class;" -> Kind.GET_CLASS;
            case "clone()Ljava/lang/Object;" -> Kind.CLONE;
            default -> null;
        };
    }

    private static Kind kindOfClassMethod(String name) {
        return switch (name) {
            case "getDeclaredFields", "getFields", "getDeclaredMethods" -> Kind.LIST_MEMBERS;
            case "isInstance" -> Kind.IS_INSTANCE;
            default -> null;
        };
    }

    private static Kind kindOfFieldMethod(MethodInsnNode call) {
        if (!call.desc.startsWith("(" + OBJECT)) {
            return null;
        }
        return call.name.startsWith("get") ? Kind.READ : call.name.startsWith("set") ? Kind.WRITE : null;
    }

    private static Kind kindOfLookupMethod(String name) {
        return switch (name) {
            case "findGetter", "findSetter", "unreflectGetter", "unreflectSetter" -> Kind.MAKE_ACCESSOR;
            case "varHandleInvoker", "varHandleExactInvoker" -> Kind.MAKE_INVOKER;
            case "revealDirect", "reflectAs" -> Kind.REVEAL;
            case "defineHiddenClass", "defineHiddenClassWithClassData" -> Kind.DEFINE_HIDDEN;
            default -> null;
        };
    }

    private static Kind kindOfAtomicMethod(MethodInsnNode call) {
        Type[] parameters = Type.getArgumentTypes(call.desc);
        boolean takesObject = parameters.length > 0 && Jvm.mayBeProxy(parameters[0]);
        return takesObject && call.getOpcode() != Opcodes.INVOKESTATIC && !call.name.equals("equals")
                ? Kind.RAW_ACCESS
                : null;
    }

    private void write(Kind kind) {
        switch (kind) {
            case GET_CLASS -> after.add(Stubs.realClass());
            case IS_INSTANCE ->
                replaceFirst(
                        hook(Stubs.REAL_CLASS, "toTest", "(L" + call.owner + ";" + OBJECT + ")" + OBJECT));
            case CLONE -> {
                before.add(new InsnNode(Opcodes.DUP));
                after.add(hook(HOOKS, "realClone", "(" + OBJECT + OBJECT + ")" + OBJECT));
            }
            case LIST_MEMBERS -> {
                after.add(hook(HOOKS, "ownMembers", "(" + MEMBERS + ")" + MEMBERS));
                after.add(new TypeInsnNode(Opcodes.CHECKCAST, Type.getReturnType(call.desc).getDescriptor()));
            }
            case READ -> replaceFirst(hook(HOOKS, "toRead", "(" + FIELD + OBJECT + ")" + OBJECT));
            case WRITE -> guardWrite();
            case RAW_ACCESS -> {
                saveOperands();
                loadReceiverAndFirst(before);
                before.add(hook(HOOKS, "requireLocal", "(" + OBJECT + OBJECT + ")V"));
                loadArgumentsFrom(0);
            }
            case MAKE_ACCESSOR -> after.add(hook(HANDLES, "guardAccessor", "(" + HANDLE + ")" + HANDLE));
            case MAKE_MODE -> {
                saveOperands();
                before.add(new InsnNode(Opcodes.DUP));
                loadArgumentsFrom(0);
                after.add(hook(HANDLES, "guardMode", "(L" + call.owner + ";" + HANDLE + ")" + HANDLE));
            }
            case MAKE_INVOKER -> after.add(hook(HANDLES, "guardInvoker", "(" + HANDLE + ")" + HANDLE));
            case REVEAL -> before.add(hook(HANDLES, "direct", "(" + HANDLE + ")" + HANDLE));
            case DEFINE_HIDDEN ->
                replaceFirst(hook("situ/agent/Agent", "guardHidden", "(L" + call.owner + ";[B)[B"));
        }
    }

    /** The hook takes the receiver and the first argument. */
    private void replaceFirst(MethodInsnNode hook) {
        saveOperands();
        loadReceiverAndFirst(before);
        before.add(hook);
        loadArgumentsFrom(1);
    }

    private void guardWrite() {
        int standIn = localOf(parameters.length);
        saveOperands();
        loadReceiverAndFirst(before);
        before.add(hook(HOOKS, "toWrite", "(" + FIELD + OBJECT + ")" + OBJECT));
        before.add(new InsnNode(Opcodes.DUP));
        before.add(new VarInsnNode(Opcodes.ASTORE, standIn));
        loadArgumentsFrom(1);
        loadReceiverAndFirst(after);
        after.add(new VarInsnNode(Opcodes.ALOAD, standIn));
        after.add(hook(HOOKS, "written", "(" + FIELD + OBJECT + OBJECT + ")V"));
    }

    /** The receiver also stays on the stack, so that the JVM's message about null still names it. */
    private void saveOperands() {
        for (int i = parameters.length - 1; i >= 0; i--) {
            before.add(new VarInsnNode(parameters[i].getOpcode(Opcodes.ISTORE), localOf(i)));
        }
        before.add(new InsnNode(Opcodes.DUP));
        before.add(new VarInsnNode(Opcodes.ASTORE, receiver));
    }

    private void loadReceiverAndFirst(InsnList code) {
        code.add(new VarInsnNode(Opcodes.ALOAD, receiver));
        code.add(new VarInsnNode(Opcodes.ALOAD, localOf(0)));
    }

    private void loadArgumentsFrom(int first) {
        for (int i = first; i < parameters.length; i++) {
            before.add(new VarInsnNode(parameters[i].getOpcode(Opcodes.ILOAD), localOf(i)));
        }
    }

    private int localOf(int argument) {
        int local = receiver + 1;
        for (int i = 0; i < argument; i++) {
            local += parameters[i].getSize();
        }
        return local;
    }

    private static MethodInsnNode hook(String owner, String name, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor);
    }
}
