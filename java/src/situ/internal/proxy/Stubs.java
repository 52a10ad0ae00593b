package situ.internal.proxy;

import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.MethodInsnNode;
import situ.internal.Site;

/**
 * Writes the bytecode that leads into {@link Hooks}, for the agent, for {@link JdkGuards} and for generated
 * proxy classes. A method with at most four parameters, all primitive, and a result that is primitive or void
 * passes them as the bits of longs, and so allocates nothing. Any other passes an array of objects.
 */
public final class Stubs {
    public static final String HOOKS = "situ/internal/proxy/Hooks";
    public static final String LATE_HOOKS = "situ/internal/proxy/LateHooks";
    public static final String REAL_CLASS = "situ/internal/proxy/RealClass";
    public static final String OBJECT = "Ljava/lang/Object;";

    private static final int MOST_PRIMITIVE_ARGUMENTS = 4;

    private Stubs() {}

    public static void declareHandle(ClassVisitor type) {
        int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
        type.visitField(access, Handle.FIELD, Handle.DESCRIPTOR, null, null).visitEnd();
    }

    /**
     * Replaces an object that is not null by its handle. A null owner stands for a class without the field.
     */
    public static void loadHandle(GeneratorAdapter code, String owner) {
        if (owner == null) {
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "situ/internal/proxy/Proxies", "handleOf",
                    "(" + OBJECT + ")" + Handle.DESCRIPTOR, false);
        } else {
            code.visitFieldInsn(Opcodes.GETFIELD, owner, Handle.FIELD, Handle.DESCRIPTOR);
        }
    }

    /** Makes the current instance method's call on the device of `this`, and returns its result. */
    public static void forward(GeneratorAdapter code, String owner, Site site) {
        forward(code, owner, site, "call", true);
    }

    /** The same for a method of the JDK. Each call of a stream goes to Hooks.callJdk. */
    static void forwardJdk(GeneratorAdapter code, String owner, Site site, boolean isOfStream) {
        forward(code, owner, site, "callJdk", !isOfStream);
    }

    private static void forward(
            GeneratorAdapter code, String owner, Site site, String hook, boolean mayPassBits) {
        Type[] parameters = code.getArgumentTypes();
        Type result = code.getReturnType();
        code.loadThis();
        code.loadThis();
        loadHandle(code, owner);
        code.push(site.id());
        if (mayPassBits && allPrimitive(parameters) && isPrimitive(result)) {
            for (int i = 0; i < MOST_PRIMITIVE_ARGUMENTS; i++) {
                if (i < parameters.length) {
                    code.loadArg(i);
                    toBits(code, parameters[i]);
                } else {
                    code.push(0L);
                }
            }
            hook(code, "callPrimitive", "(" + OBJECT + Handle.DESCRIPTOR + "IJJJJ)J");
            fromBits(code, result);
        } else {
            loadArguments(code);
            hook(code, hook, "(" + OBJECT + Handle.DESCRIPTOR + "I[" + OBJECT + ")" + OBJECT);
            code.unbox(result);
        }
        code.returnValue();
    }

    /** Pushes an array of the current method's arguments. */
    public static void loadArguments(GeneratorAdapter code) {
        Type[] parameters = code.getArgumentTypes();
        Type object = Type.getType(OBJECT);
        code.push(parameters.length);
        code.newArray(object);
        for (int i = 0; i < parameters.length; i++) {
            code.dup();
            code.push(i);
            code.loadArg(i);
            code.valueOf(parameters[i]);
            code.arrayStore(object);
        }
    }

    public static void hook(GeneratorAdapter code, String name, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, name, descriptor, false);
    }

    /** To follow a call of getClass. */
    public static MethodInsnNode realClass() {
        return new MethodInsnNode(
                Opcodes.INVOKESTATIC, REAL_CLASS, "of", "(Ljava/lang/Class;)Ljava/lang/Class;");
    }

    /** Void counts as primitive. */
    public static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }

    public static void toBits(GeneratorAdapter code, Type type) {
        if (type.getSort() == Type.FLOAT) {
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I", false);
        } else if (type.getSort() == Type.DOUBLE) {
            code.visitMethodInsn(
                    Opcodes.INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
        }
        if (type.getSize() == 1) {
            code.visitInsn(Opcodes.I2L);
        }
    }

    private static void fromBits(GeneratorAdapter code, Type type) {
        if (type.getSize() == 1) {
            code.visitInsn(Opcodes.L2I);
        }
        if (type.getSort() == Type.FLOAT) {
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Float", "intBitsToFloat", "(I)F", false);
        } else if (type.getSort() == Type.DOUBLE) {
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Double", "longBitsToDouble", "(J)D", false);
        }
    }

    private static boolean allPrimitive(Type[] parameters) {
        for (Type parameter : parameters) {
            if (!isPrimitive(parameter)) {
                return false;
            }
        }
        return parameters.length <= MOST_PRIMITIVE_ARGUMENTS;
    }
}
