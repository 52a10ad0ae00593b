package situ.agent;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import situ.internal.GeneratedNames;
import situ.internal.Site;

/**
 * Adds private static methods to the class that is being rewritten. They keep guards short, so that the JIT
 * inlines what it did before, and give each guard a branch profile of its own. A class that is loaded
 * cannot grow, and its guards call {@link situ.internal.proxy.LateHooks} instead.
 */
record Helpers(ClassLoader loader, ClassNode type, boolean canGrow) {
    private static final int ACCESS = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;

    boolean isInterface() {
        return (type.access & Opcodes.ACC_INTERFACE) != 0;
    }

    /** Before Java 8 an interface has no code but its initialiser, and may have none. */
    boolean areAllowed() {
        return !isInterface() || majorVersion() >= Opcodes.V1_8;
    }

    Site site(String owner, String name, String descriptor) {
        return Site.register(loader, owner, name, descriptor);
    }

    /** The caller writes the body. */
    GeneratorAdapter add(String descriptor) {
        String name = GeneratedNames.MEMBER_PREFIX + type.methods.size();
        return new GeneratorAdapter(
                type.visitMethod(ACCESS, name, descriptor, null, null), ACCESS, name, descriptor);
    }

    MethodInsnNode callOf(GeneratorAdapter helper) {
        String descriptor = Type.getMethodDescriptor(helper.getReturnType(), helper.getArgumentTypes());
        return new MethodInsnNode(
                Opcodes.INVOKESTATIC, type.name, helper.getName(), descriptor, isInterface());
    }

    /**
     * Places a label where the locals are the method's parameters, and the stack is empty or holds one item.
     */
    void mark(GeneratorAdapter code, Label label, Object... stack) {
        code.mark(label);
        if (majorVersion() >= Opcodes.V1_6) {
            MethodVisitor plain = code.getDelegate();
            plain.visitFrame(
                    stack.length == 0 ? Opcodes.F_SAME : Opcodes.F_SAME1, 0, null, stack.length, stack);
        }
    }

    private int majorVersion() {
        return type.version & Character.MAX_VALUE;
    }
}
