package situ.agent;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import situ.internal.ClassBytes;

/**
 * Makes ObjectOutputStream ask {@link situ.internal.proxy.Serialization} what to write for each object. It is
 * the one class of the JDK that the agent rewrites, because it finds proxies in any graph by itself.
 */
final class SerializationGuards extends ClassVisitor {
    static final String STREAM = "java/io/ObjectOutputStream";

    private static final String HOOKS = "situ/internal/proxy/Serialization";

    private SerializationGuards(ClassWriter writer) {
        super(Opcodes.ASM9, writer);
    }

    static byte[] rewrite(byte[] given) {
        ClassReader reader = ClassBytes.reader(given);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new SerializationGuards(writer), 0);
        return ClassBytes.withVersionOf(given, writer.toByteArray());
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
        return switch (name + descriptor) {
            case "writeObject0(Ljava/lang/Object;Z)V" -> new Writing(code);
            case "clear()V" -> new Clearing(code);
            default -> code;
        };
    }

    private static final class Writing extends MethodVisitor {
        Writing(MethodVisitor code) {
            super(Opcodes.ASM9, code);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            visitVarInsn(Opcodes.ALOAD, 1);
            replace("toWrite");
            visitVarInsn(Opcodes.ASTORE, 1);
        }

        /** The program's own replacement for an object may be a proxy too. */
        @Override
        public void visitMethodInsn(
                int opcode, String owner, String name, String descriptor, boolean isInterface) {
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            if (name.equals("invokeWriteReplace") || name.equals("replaceObject")) {
                replace("toWriteInstead");
            }
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN) {
                visitVarInsn(Opcodes.ALOAD, 0);
                super.visitInsn(Opcodes.DUP);
                visitFieldInsn(Opcodes.GETFIELD, STREAM, "depth", "I");
                super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "written", "(L" + STREAM + ";I)V", false);
            }
            super.visitInsn(opcode);
        }

        private void replace(String hook) {
            visitVarInsn(Opcodes.ALOAD, 0);
            visitInsn(Opcodes.DUP);
            visitFieldInsn(Opcodes.GETFIELD, STREAM, "depth", "I");
            visitVarInsn(Opcodes.ILOAD, 2);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, hook,
                    "(Ljava/lang/Object;L" + STREAM + ";IZ)Ljava/lang/Object;", false);
        }
    }

    private static final class Clearing extends MethodVisitor {
        Clearing(MethodVisitor code) {
            super(Opcodes.ASM9, code);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            visitVarInsn(Opcodes.ALOAD, 0);
            visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "clear", "(L" + STREAM + ";)V", false);
        }
    }
}
