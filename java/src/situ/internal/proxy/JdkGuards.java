package situ.internal.proxy;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.SituException;
import situ.internal.ClassBytes;
import situ.internal.GeneratedNames;
import situ.internal.Jvm;
import situ.internal.ProxyTypes;
import situ.internal.Site;

/**
 * Guards what a proxy's subclass cannot override in a class of the JDK: its final methods, and the fields and
 * inner methods that it uses on other instances. For example, {@code local.or(proxy)} reads the private words
 * of the other BitSet, and a proxy's own are null. If the proxy has no subclass, every method gets a guard.
 *
 * <p>The agent leaves the JDK alone, so a class is redefined here when it first has a proxy. A redefinition
 * can add no field and no method, so each guard calls {@link JdkHooks}, which the JDK can see because
 * situ.jar is on the boot class path. So that the host's own objects stay fast, a method first looks at a
 * <i>witness</i>, a field that few objects but proxies have empty:
 *
 * <pre>if (this.value == null &amp;&amp; JdkHooks.isProxy(this)) return Hooks.call(this, ...);</pre>
 */
final class JdkGuards {
    private static final String HOOKS = "situ/internal/proxy/JdkHooks";

    /** The classes of its package that use the fields of an object that they are given. */
    private static final Map<String, String> NEIGHBOURS =
            Map.of("java.nio.Buffer", "Buffer$1 Buffer$2 BufferMismatch", "java.text.ParsePosition",
                    "ChoiceFormat CompactNumberFormat DecimalFormat MessageFormat SimpleDateFormat");

    private static final Map<Class<?>, Need> MET = new HashMap<>();

    /** The classes whose fields a class must guard, besides those that it inherits. */
    private record Need(Set<Class<?>> others, boolean guardsAllMethods) {
        static final Need NONE = new Need(Set.of(), false);
    }

    private final Class<?> type;
    private final Need need;
    private final ClassNode node = new ClassNode();
    /** By name and descriptor. */
    private final Set<String> calledOnOthers = new HashSet<>();
    private boolean changed;

    private JdkGuards(Class<?> type, Need need) {
        this.type = type;
        this.need = need;
    }

    /** For a class that its proxies extend. */
    static void installAsBase(Class<?> jdkClass) {
        install(jdkClass, false);
    }

    /** For a class whose proxies are of just that class. */
    static void installAsExact(Class<?> jdkClass) {
        install(jdkClass, true);
    }

    private static synchronized void install(Class<?> jdkClass, boolean isExact) {
        for (Class<?> type = jdkClass; type != Object.class; type = type.getSuperclass()) {
            // The methods of an ancestor without fields can only call other methods, and so may run here.
            require(type, type, isExact && !instanceFields(type).isEmpty());
            for (Class<?> neighbour : neighboursOf(type)) {
                require(neighbour, type, false);
            }
        }
    }

    private static void require(Class<?> type, Class<?> other, boolean guardsAllMethods) {
        Need met = MET.containsKey(type) ? MET.get(type) : Need.NONE;
        Set<Class<?>> others = new HashSet<>(met.others);
        if (others.add(other) || guardsAllMethods && !met.guardsAllMethods) {
            Need need = new Need(others, guardsAllMethods || met.guardsAllMethods);
            new JdkGuards(type, need).rewrite();
            MET.put(type, need);
        }
    }

    private static List<Class<?>> neighboursOf(Class<?> type) {
        List<Class<?>> neighbours = new ArrayList<>();
        if (NEIGHBOURS.containsKey(type.getName())) {
            for (String name : NEIGHBOURS.get(type.getName()).split(" ")) {
                Class<?> neighbour = Class.forName(type.getModule(), type.getPackageName() + "." + name);
                if (neighbour != null) {
                    neighbours.add(neighbour);
                }
            }
        }
        return neighbours;
    }

    /** Those of the class first, then those of its ancestors. */
    private static List<Field> instanceFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    private void rewrite() {
        byte[] original = ClassBytes.of(type);
        ClassBytes.reader(original).accept(node, 0);
        for (MethodNode method : node.methods) {
            // A clone is as local as its original.
            if (!method.name.equals("clone") && !method.name.equals("<clinit>")) {
                guardUsesOfOthers(method);
            }
            if (method.name.equals("equals") && !ProxyTypes.isEqualByInterface(type)) {
                guardGetClass(method);
            }
        }
        Field witness = need.guardsAllMethods ? witness() : null;
        for (MethodNode method : node.methods) {
            if (needsGuard(method)) {
                guardReceiver(method, witness);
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
                method.instructions.insertBefore(
                        instructions[i], guardField((FieldInsnNode) instructions[i], method.maxLocals));
                changed = true;
            }
        }
    }

    private void guardGetClass(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode call && call.name.equals("getClass")) {
                method.instructions.insert(call, Stubs.realClass());
                changed = true;
            }
        }
    }

    private boolean usesInstance(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return call.getOpcode() != Opcodes.INVOKESTATIC && call.owner.equals(node.name);
        }
        return (instruction.getOpcode() == Opcodes.GETFIELD || instruction.getOpcode() == Opcodes.PUTFIELD)
                && mayHaveProxies(((FieldInsnNode) instruction).owner);
    }

    private boolean mayHaveProxies(String name) {
        if (!name.equals(node.name) && name.contains("$")) {
            return false; // A private part of some object, which is not worth loading.
        }
        Class<?> owner = Class.forName(type.getModule(), name.replace('/', '.'));
        for (Class<?> other : need.others) {
            if (owner != null && (other.isAssignableFrom(owner) || owner.isAssignableFrom(other))) {
                return true;
            }
        }
        return false;
    }

    /** Replaces the object on the stack by what {@link JdkHooks} gives for it. */
    private InsnList guardField(FieldInsnNode field, int freeLocal) {
        MethodNode guard = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(guard, Opcodes.ACC_STATIC, "guard", "()V");
        Type value = Type.getType(field.desc);
        boolean writes = field.getOpcode() == Opcodes.PUTFIELD;
        String passed = !writes ? "" : Stubs.isPrimitive(value) ? "J" : Stubs.OBJECT;
        if (writes) {
            guard.visitVarInsn(value.getOpcode(Opcodes.ISTORE), freeLocal);
            guard.visitVarInsn(value.getOpcode(Opcodes.ILOAD), freeLocal);
        }
        if (passed.equals("J")) {
            Stubs.toBits(code, value);
        }
        code.push(Site.register(type.getClassLoader(), field.owner, field.name, field.desc).id());
        code.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, writes ? "write" : "read",
                "(" + Stubs.OBJECT + passed + "I)" + Stubs.OBJECT, false);
        code.checkCast(Type.getObjectType(field.owner));
        if (writes) {
            guard.visitVarInsn(value.getOpcode(Opcodes.ILOAD), freeLocal);
        }
        return guard.instructions;
    }

    private boolean needsGuard(MethodNode method) {
        if ((method.access & Opcodes.ACC_STATIC) != 0 || method.name.equals("<init>")
                || method.instructions.size() == 0) {
            return false;
        }
        if (need.guardsAllMethods) {
            return (method.access & Opcodes.ACC_BRIDGE) == 0;
        }
        return (method.access & Opcodes.ACC_PUBLIC) != 0 ? (method.access & Opcodes.ACC_FINAL) != 0
                                                         : calledOnOthers.contains(method.name + method.desc);
    }

    /** Null if there is none. The application's guards fill the fields that it can name. */
    private Field witness() {
        Field best = null;
        for (Field field : instanceFields(type)) {
            Class<?> owner = field.getDeclaringClass();
            int access = field.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE);
            boolean isUsable = access == 0 ? owner.getPackageName().equals(type.getPackageName())
                                           : access == Modifier.PRIVATE && owner == type;
            if (isUsable && rankAsWitness(field) > (best == null ? 0 : rankAsWitness(best))) {
                best = field;
            }
        }
        return best;
    }

    private static int rankAsWitness(Field field) {
        int rank = !field.getType().isPrimitive() ? 4 : field.getType() == int.class ? 2 : 0;
        if (Modifier.isTransient(field.getModifiers())) {
            return rank / 2;
        }
        return rank > 0 && Modifier.isFinal(field.getModifiers()) ? rank + 1 : rank;
    }

    private void guardReceiver(MethodNode method, Field witness) {
        MethodNode guard = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(guard, method.access, method.name, method.desc);
        Label body = new Label();
        code.visitLineNumber(GeneratedNames.GUARD_LINE, code.mark());
        if (witness != null) {
            code.loadThis();
            code.getField(Type.getType(type), witness.getName(), Type.getType(witness.getType()));
            code.visitJumpInsn(witness.getType().isPrimitive() ? Opcodes.IFNE : Opcodes.IFNONNULL, body);
        }
        code.loadThis();
        code.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "isProxy", "(" + Stubs.OBJECT + ")Z", false);
        code.visitJumpInsn(Opcodes.IFEQ, body);
        Site site = Site.register(type.getClassLoader(), node.name, method.name, method.desc);
        Stubs.forwardJdk(code, null, site, false);
        code.mark(body);
        guard.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        code.visitInsn(Opcodes.NOP); // The body may start with a frame of its own.
        method.instructions.insert(guard.instructions);
        changed = true;
    }

    private void redefine(byte[] bytes) {
        Instrumentation jvm = Jvm.instrumentation();
        jvm.redefineModule(type.getModule(), Set.of(JdkGuards.class.getModule()), Map.of(), Map.of(),
                Set.of(), Map.of());
        try {
            jvm.redefineClasses(new ClassDefinition(type, bytes));
        } catch (ClassNotFoundException | UnmodifiableClassException | LinkageError failure) {
            throw new SituException("cannot make a proxy of " + type.getName() + ": " + failure, failure);
        }
    }
}
