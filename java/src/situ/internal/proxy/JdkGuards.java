package situ.internal.proxy;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.SituException;
import situ.internal.ClassBytes;
import situ.internal.Jvm;
import situ.internal.Site;

/**
 * Guards what a proxy's subclass cannot override in a class of the JDK: its final methods, and the fields and
 * inner methods that it uses on other instances. For example, {@code local.or(proxy)} reads the private words
 * of the other BitSet, and a proxy's own are null.
 *
 * <p>The agent leaves the JDK alone, so a class is redefined here when it first has a proxy. A redefinition
 * can add no field and no method, so each guard calls this class, which the JDK can see because situ.jar is
 * on the boot class path. A read of another instance's field first brings the value into the proxy, and a
 * guarded method starts by sending a proxy's call to its device. Writes to another instance's fields have no
 * guard.
 */
public final class JdkGuards {
    private static final String SELF = "situ/internal/proxy/JdkGuards";
    private static final Set<Class<?>> GUARDED = new HashSet<>();

    private final Class<?> type;
    private final ClassNode node = new ClassNode();
    /** By name and descriptor. */
    private final Set<String> calledOnOthers = new HashSet<>();
    private boolean changed;

    private JdkGuards(Class<?> type) {
        this.type = type;
    }

    /** Cheaper than {@link Proxies#handleOf}, since every thread of the JVM may come by. */
    public static boolean isProxy(Object any) {
        return any != null && any.getClass().isSynthetic() && Proxies.handleOf(any) != null;
    }

    public static void read(Object any, int site) {
        if (isProxy(any)) {
            Hooks.read(any, Proxies.handleOf(any), site);
        }
    }

    /** For the class and its ancestors. */
    static synchronized void install(Class<?> jdkClass) {
        for (Class<?> type = jdkClass; type != Object.class; type = type.getSuperclass()) {
            if (!GUARDED.contains(type)) {
                new JdkGuards(type).rewrite();
                GUARDED.add(type);
            }
        }
    }

    private void rewrite() {
        byte[] original = ClassBytes.of(type);
        ClassBytes.reader(original).accept(node, 0);
        for (MethodNode method : node.methods) {
            // A clone is as local as its original.
            if (!method.name.equals("clone") && !method.name.equals("<clinit>")) {
                guardUsesOfOthers(method);
            }
        }
        for (MethodNode method : node.methods) {
            if (needsGuard(method)) {
                guardReceiver(method);
            }
        }
        if (changed) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            node.accept(writer);
            redefine(ClassBytes.withVersionOf(original, writer.toByteArray()));
        }
    }

    private void guardUsesOfOthers(MethodNode method) {
        AbstractInsnNode[] instructions = method.instructions.toArray();
        Origins origins = new Origins(node.name, method);
        for (int i = 0; i < instructions.length; i++) {
            if (!usesInstance(instructions[i]) || !origins.of(i, instructions[i]).mayBeProxy()) {
                continue;
            }
            if (instructions[i] instanceof MethodInsnNode call) {
                calledOnOthers.add(call.name + call.desc);
            } else {
                method.instructions.insertBefore(instructions[i], readFirst((FieldInsnNode) instructions[i]));
                changed = true;
            }
        }
    }

    private boolean usesInstance(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return call.getOpcode() != Opcodes.INVOKESTATIC && call.owner.equals(node.name);
        }
        return instruction.getOpcode() == Opcodes.GETFIELD
                && ((FieldInsnNode) instruction).owner.equals(node.name);
    }

    private InsnList readFirst(FieldInsnNode field) {
        InsnList code = new InsnList();
        code.add(new InsnNode(Opcodes.DUP));
        code.add(new LdcInsnNode(site(field.name, field.desc).id()));
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, SELF, "read", "(" + Stubs.OBJECT + "I)V"));
        return code;
    }

    private boolean needsGuard(MethodNode method) {
        if ((method.access & Opcodes.ACC_STATIC) != 0 || method.name.equals("<init>")
                || method.instructions.size() == 0) {
            return false;
        }
        return (method.access & Opcodes.ACC_PUBLIC) != 0 ? (method.access & Opcodes.ACC_FINAL) != 0
                                                         : calledOnOthers.contains(method.name + method.desc);
    }

    private void guardReceiver(MethodNode method) {
        MethodNode guard = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(guard, method.access, method.name, method.desc);
        Label body = new Label();
        code.loadThis();
        code.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "isProxy", "(" + Stubs.OBJECT + ")Z", false);
        code.visitJumpInsn(Opcodes.IFEQ, body);
        Stubs.forward(code, null, site(method.name, method.desc));
        code.mark(body);
        guard.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        code.visitInsn(Opcodes.NOP); // The body may start with a frame of its own.
        method.instructions.insert(guard.instructions);
        changed = true;
    }

    private Site site(String name, String descriptor) {
        return Site.register(type.getClassLoader(), node.name, name, descriptor);
    }

    private void redefine(byte[] bytes) {
        Instrumentation jvm = Jvm.instrumentation();
        jvm.redefineModule(type.getModule(), Set.of(JdkGuards.class.getModule()), Map.of(), Map.of(),
                Set.of(), Map.of());
        try {
            jvm.redefineClasses(new ClassDefinition(type, bytes));
        } catch (ClassNotFoundException | UnmodifiableClassException failure) {
            throw new SituException("cannot make a proxy of " + type.getName() + ": " + failure, failure);
        }
    }
}
