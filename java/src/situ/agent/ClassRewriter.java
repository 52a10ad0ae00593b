package situ.agent;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.ClassBytes;
import situ.internal.GeneratedNames;
import situ.internal.Jvm;
import situ.internal.Lambdas;
import situ.internal.proxy.Stubs;

/**
 * Rewrites one class, so that any of its objects can be a proxy and its loops can be offered to devices. The
 * first application class in a line of inheritance gains the handle field. Each method then passes through
 * {@link ResourceGuards}, {@link LoopEntries}, {@link FieldGuards}, {@link ReflectionGuards} and
 * {@link MethodGuards}, in that order. The program's own instructions all stay, and {@link ClassBytes} keeps
 * the class as it was, for devices.
 *
 * <p>The JVM lets a class that is loaded gain or lose no member. So when another agent redefines one, it
 * keeps the helper methods of its first rewriting, and its new guards use none. A method that grows beyond
 * the JVM's limit is rewritten again, without loop entries and with {@link Outlines}. If that cannot be done
 * or is not enough, the method gets no guards, and throws in a program that has proxies.
 */
final class ClassRewriter {
    private final ClassLoader loader;
    private final byte[] given;
    private final byte[] forDevices;
    private final ClassReader reader;

    /** Methods that guards would make larger than the JVM allows, by name and descriptor. */
    private final Set<String> tooLarge = new HashSet<>();

    /** Those of them that have no room even for the guard at their start. */
    private final Set<String> unguarded = new HashSet<>();

    /**
     * For a class that is loaded: the helpers that it must keep, since the JVM allows it no other methods.
     */
    private List<MethodNode> keptHelpers;

    ClassRewriter(ClassLoader loader, byte[] given) {
        this.loader = loader;
        this.given = given;
        this.forDevices = Probes.without(given);
        this.reader = ClassBytes.reader(given);
    }

    /** Null if the class is to stay as it is. */
    byte[] rewrite() {
        if (!isWanted()) {
            return null;
        }
        ClassBytes.record(loader, reader.getClassName(), given, forDevices);
        return rewritten();
    }

    /** For a class that is being retransformed or redefined. */
    byte[] rewriteLoaded(Class<?> type) {
        byte[] first = ClassBytes.firstGiven(type);
        // The JVM does not show a transformer the classes that load while it runs.
        boolean wasMissed = first == null && Jvm.hasHandleField(reader.getClassName());
        if (!isWanted() || wasMissed) {
            return null;
        }
        keptHelpers = new ArrayList<>();
        if (first != null) {
            ClassNode loaded = new ClassNode();
            ClassBytes.reader(new ClassRewriter(loader, first).rewritten()).accept(loaded, 0);
            for (MethodNode method : loaded.methods) {
                if (method.name.startsWith(GeneratedNames.MEMBER_PREFIX)) {
                    keptHelpers.add(method);
                }
            }
        }
        ClassBytes.recordChange(type, forDevices);
        return rewritten();
    }

    /** For a hidden class, which the JVM shows to no agent. It has no proxies, but may use their fields. */
    byte[] rewriteHidden() {
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        Helpers helpers = new Helpers(loader, type, false);
        FieldGuards fieldGuards = new FieldGuards(helpers);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0) {
                fieldGuards.guard(method);
                ReflectionGuards.guard(helpers, method);
            }
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return ClassBytes.withVersionOf(given, writer.toByteArray());
    }

    private boolean isWanted() {
        return Jvm.isApplication(reader.getClassName())
                && !reader.getClassName().contains(GeneratedNames.PROXY_INFIX);
    }

    private byte[] rewritten() {
        while (true) {
            try {
                return ClassBytes.withVersionOf(given, attempt());
            } catch (MethodTooLargeException failure) {
                String method = failure.getMethodName() + failure.getDescriptor();
                boolean triesOutlines = keptHelpers == null && tooLarge.add(method);
                if (!triesOutlines && !unguarded.add(method)) {
                    throw failure;
                }
            }
        }
    }

    private byte[] attempt() {
        ClassNode type = new ClassNode();
        boolean getsHandle = (reader.getAccess() & Opcodes.ACC_INTERFACE) == 0
                && Jvm.hasHandleField(reader.getClassName()) && !Jvm.hasHandleField(reader.getSuperName());
        reader.accept(getsHandle && hasDefaultSerialVersion() ? new VersionAdder(type) : type, 0);
        guardMethods(new Helpers(loader, type, keptHelpers == null));
        if (keptHelpers != null) {
            type.methods.addAll(keptHelpers);
        }
        if (getsHandle) {
            Stubs.declareHandle(type);
            allowSubclass(type);
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private void guardMethods(Helpers helpers) {
        FieldGuards fieldGuards = new FieldGuards(helpers);
        ArrayUsers arrayUsers = new ArrayUsers(loader, reader.getClassName(), given);
        for (MethodNode method : List.copyOf(helpers.type().methods)) {
            if (method.instructions.size() == 0 || !helpers.areAllowed()) {
                continue;
            }
            reportCalls(method);
            reportMonitors(method);
            if (unguarded.contains(method.name + method.desc)) {
                refuseProxies(method);
                continue;
            }
            ResourceGuards.guard(method);
            List<MethodNode> parts = List.of(method);
            if (tooLarge.contains(method.name + method.desc)) {
                parts = Outlines.ofMethod(helpers, method);
            } else {
                List<MethodLoop> loops = MethodLoop.allOf(reader.getClassName(), method);
                if (arrayUsers.mayUseArrays(helpers.type(), loops)) {
                    LoopEntries.add(helpers, method, loops, forDevices);
                }
                StreamSources.replace(helpers.type(), method, arrayUsers);
            }
            for (MethodNode part : parts) {
                fieldGuards.guard(part);
                ReflectionGuards.guard(helpers, part);
            }
            reportLambdas(method);
            MethodGuards.guard(helpers, method);
        }
    }

    /** The call takes the method's first line, for the refusal to name. */
    private static void refuseProxies(MethodNode method) {
        InsnList call = new InsnList();
        if (Probes.bodyOf(method).getNext() instanceof LineNumberNode first) {
            LabelNode start = new LabelNode();
            call.add(start);
            call.add(new LineNumberNode(first.line, start));
        }
        call.add(new MethodInsnNode(Opcodes.INVOKESTATIC, Stubs.LATE_HOOKS, "enterUnguarded", "()V"));
        method.instructions.insert(call);
    }

    /** The proxy of a class that inherits from the JDK is a subclass, which overrides what it inherits. */
    private static void allowSubclass(ClassNode type) {
        if (!type.superName.startsWith("java/lang/")) {
            type.access &= ~Opcodes.ACC_FINAL;
        }
    }

    /** The handle field would change the default version, and old streams would no longer be read. */
    private boolean hasDefaultSerialVersion() {
        String parent = reader.getSuperName();
        if (parent.equals("java/lang/Record") || parent.equals("java/lang/Enum")) {
            return false;
        }
        return isSerializable(parent) || anySerializable(reader.getInterfaces());
    }

    /** Marks its field as synthetic, so that the program's reflection can be kept from it. */
    private static final class VersionAdder extends SerialVersionUIDAdder {
        VersionAdder(ClassNode type) {
            super(Opcodes.ASM9, type);
        }

        @Override
        protected void addSVUID(long version) {
            int access = Opcodes.ACC_STATIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;
            cv.visitField(access, "serialVersionUID", "J", null, version).visitEnd();
        }
    }

    private boolean anySerializable(String[] interfaces) {
        for (String name : interfaces) {
            if (isSerializable(name)) {
                return true;
            }
        }
        return false;
    }

    private boolean isSerializable(String name) {
        if (Jvm.isApplication(name)) {
            byte[] bytes = ClassBytes.find(loader, name);
            ClassReader other = bytes == null ? null : ClassBytes.reader(bytes);
            return other != null
                    && (anySerializable(other.getInterfaces()) || isSerializable(other.getSuperName()));
        }
        if (name.equals(SerializationGuards.STREAM)) {
            return false; // If it loaded now, the agent would not be shown it.
        }
        try {
            return Serializable.class.isAssignableFrom(Class.forName(name.replace('/', '.'), false, loader));
        } catch (ClassNotFoundException missing) {
            return false; // The JVM is about to report it.
        }
    }

    private static void reportCalls(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call) {
                Jvm.noteCall(call.owner, call.name, call.desc);
            } else if (instruction instanceof InvokeDynamicInsnNode lambda && makesLambda(lambda)) {
                Handle call = (Handle) lambda.bsmArgs[1];
                Jvm.noteCall(call.getOwner(), call.getName(), call.getDesc());
            }
        }
    }

    private static void reportMonitors(MethodNode method) {
        boolean entersMonitor = (~method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNCHRONIZED)) == 0;
        for (AbstractInsnNode instruction : method.instructions) {
            entersMonitor |= instruction.getOpcode() == Opcodes.MONITORENTER;
        }
        if (entersMonitor) {
            Jvm.noteHostMonitor();
        }
    }

    private static boolean makesLambda(InvokeDynamicInsnNode instruction) {
        return instruction.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
    }

    private static void reportLambdas(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof InvokeDynamicInsnNode lambda && makesLambda(lambda)) {
                InsnList report = new InsnList();
                report.add(new LdcInsnNode(Lambdas.register()));
                report.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "situ/internal/Lambdas", "made", "(I)V"));
                method.instructions.insert(lambda, report);
            }
        }
    }
}
