import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A loader of classes that no compiler would write. Each is an IntSupplier with a plain constructor. */
final class Classes extends ClassLoader {
    static final String OBJECT = "java/lang/Object";

    private final Map<String, byte[]> files = new HashMap<>();

    /** The body is that of getAsInt, and declares its own frame size. */
    byte[] add(String name, String parent, Consumer<ClassWriter> members, Consumer<MethodVisitor> body) {
        ClassWriter type = new ClassWriter(0);
        type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, parent,
                new String[] {"java/util/function/IntSupplier"});
        members.accept(type);
        MethodVisitor constructor = type.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        constructor.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", "()V", false);
        constructor.visitInsn(Opcodes.RETURN);
        constructor.visitMaxs(1, 1);
        body.accept(type.visitMethod(Opcodes.ACC_PUBLIC, "getAsInt", "()I", null, null));
        files.put(name, type.toByteArray());
        return files.get(name);
    }

    byte[] add(String name, Consumer<MethodVisitor> body) {
        return add(name, OBJECT, type -> {}, body);
    }

    /** A body of these instructions and an ireturn. */
    static Consumer<MethodVisitor> code(int maxStack, int maxLocals, int... opcodes) {
        return method -> {
            for (int opcode : opcodes) {
                method.visitInsn(opcode);
            }
            method.visitInsn(Opcodes.IRETURN);
            method.visitMaxs(maxStack, maxLocals);
        };
    }

    /** A body that makes an instance of the other class and asks that. */
    static Consumer<MethodVisitor> delegate(String other) {
        return method -> {
            method.visitTypeInsn(Opcodes.NEW, other);
            method.visitInsn(Opcodes.DUP);
            method.visitMethodInsn(Opcodes.INVOKESPECIAL, other, "<init>", "()V", false);
            method.visitMethodInsn(Opcodes.INVOKEVIRTUAL, other, "getAsInt", "()I", false);
            code(2, 1).accept(method);
        };
    }

    /** Defines the class, if that has not happened yet, but does not verify it. */
    Class<? extends IntSupplier> get(String name) {
        try {
            return loadClass(name).asSubclass(IntSupplier.class);
        } catch (ClassNotFoundException missing) {
            throw new AssertionError(missing);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = files.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }
}
