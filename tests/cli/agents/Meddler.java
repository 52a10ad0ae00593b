import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Another agent. With "early" it loads Work and some of its classes before main. With "weave" it changes them
 * as they load, and gives each a field and a method. With "rewrite" it changes them as an agent that can
 * retransform. Otherwise it waits to be asked for a retransformation.
 */
public final class Meddler implements ClassFileTransformer {
    private static Instrumentation jvm;
    private static boolean isChanging;

    private final boolean addsMembers;

    private Meddler(boolean addsMembers) {
        this.addsMembers = addsMembers;
    }

    public static void premain(String option, Instrumentation instrumentation) throws ClassNotFoundException {
        jvm = instrumentation;
        boolean weaves = "weave".equals(option);
        isChanging = weaves || "rewrite".equals(option);
        jvm.addTransformer(new Meddler(weaves), !weaves);
        if ("early".equals(option)) {
            for (String name : List.of("Work", "Work$Base", "Work$Sealed")) {
                Class.forName(name);
            }
        }
    }

    static void retransform(boolean changes) {
        isChanging = changes;
        try {
            jvm.retransformClasses(Work.class, Work.Base.class, Work.Counter.class);
        } catch (UnmodifiableClassException failure) {
            throw new AssertionError(failure);
        }
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!isChanging || name == null || !name.startsWith("Work")) {
            return null;
        }
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, 0);
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (method.name.equals("factor") && instruction instanceof IntInsnNode constant) {
                    constant.operand *= 2;
                }
            }
        }
        if (addsMembers) {
            type.visitField(Opcodes.ACC_PRIVATE, "added", "J", null, null);
            MethodVisitor added = type.visitMethod(Opcodes.ACC_PRIVATE, "added", "()V", null, null);
            added.visitInsn(Opcodes.RETURN);
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }
}
