package situ.analysis;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.ClassBytes;
import situ.internal.Jvm;
import situ.internal.Lambdas;
import situ.internal.RawObjects;

/**
 * The application's call graph over the classes that are loaded now. It ends where the JDK begins. A lambda
 * appears as a method of its class that calls the implementation.
 */
public final class Program {
    /** One method of the application, as it was before the agent rewrote it. */
    record Body(Class<?> owner, MethodNode code) {
        /** Names the place of an instruction for a message. */
        String place(AbstractInsnNode instruction) {
            Class<?> host = Lambdas.hostOf(owner);
            if (host != null) {
                return "a lambda of " + host.getName();
            }
            AbstractInsnNode line = instruction;
            while (line != null && !(line instanceof LineNumberNode)) {
                line = line.getPrevious();
            }
            return owner.getName() + "." + code.name
                    + (line == null ? "" : " line " + ((LineNumberNode) line).line);
        }
    }

    /**
     * What a call may run: these bodies, and perhaps code that is not the application's or cannot be read.
     */
    record Targets(Set<Body> bodies, boolean outside) {}

    private record Call(Class<?> named, String name, String descriptor, boolean dispatched) {}

    /** An analysis gives up past this many methods. */
    static final int MOST_METHODS = 5000;

    private static final Set<String> VALUES = Set.of(
            "String", "Class", "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double");
    private static final String LANG = "java/lang/";

    private final List<Class<?>> classes = new ArrayList<>();
    private final Map<Class<?>, ClassNode> nodes = new HashMap<>();
    private final Map<Call, Targets> targets = new HashMap<>();

    private Program() {
        for (Class<?> type : Jvm.instrumentation().getAllLoadedClasses()) {
            if (Jvm.isApplication(type) && !type.isInterface() && !Modifier.isAbstract(type.getModifiers())) {
                classes.add(type);
            }
        }
    }

    /** Runs an analysis until it loads no further class, since each may be the target of an earlier call. */
    static <T> T analyse(Function<Program, T> analysis) {
        while (true) {
            int generation = Jvm.generation();
            T result = analysis.apply(new Program());
            if (generation == Jvm.generation()) {
                return result;
            }
        }
    }

    public static boolean isLambda(InvokeDynamicInsnNode instruction) {
        return instruction.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
    }

    /** A primitive, or a final class of the JDK that crosses by value and never calls the application. */
    public static boolean isValue(Type type) {
        if (type.getSort() != Type.OBJECT) {
            return type.getSort() != Type.ARRAY;
        }
        String name = type.getInternalName();
        return name.startsWith(LANG) && VALUES.contains(name.substring(LANG.length()));
    }

    /** Whether each parameter is a value or an array of values. */
    static boolean takesOnlyValues(String descriptor) {
        for (Type type : Type.getArgumentTypes(descriptor)) {
            if (!isValue(type.getSort() == Type.ARRAY ? type.getElementType() : type)) {
                return false;
            }
        }
        return true;
    }

    /** The call that a lambda's method makes. */
    public static MethodInsnNode implementationOf(InvokeDynamicInsnNode lambda) {
        Handle target = (Handle) lambda.bsmArgs[1];
        int opcode = switch (target.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEVIRTUAL;
            default -> Opcodes.INVOKESPECIAL;
        };
        return new MethodInsnNode(opcode, target.getOwner(), target.getName(), target.getDesc());
    }

    Targets targets(Body caller, MethodInsnNode instruction) {
        Class<?> named = load(caller.owner, instruction.owner);
        int opcode = instruction.getOpcode();
        boolean dispatched = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
        return named == null ? new Targets(Set.of(), true)
                             : targets(named, instruction.name, instruction.desc, dispatched);
    }

    Targets targets(Class<?> named, String name, String descriptor, boolean dispatched) {
        return targets.computeIfAbsent(new Call(named, name, descriptor, dispatched), this::find);
    }

    /** The lambdas that a parameter of a method of `user` may hold, if its type is an interface. */
    Targets lambdasOf(Class<?> user, Type parameter) {
        Class<?> wanted = parameter.getSort() == Type.OBJECT ? load(user, parameter.getInternalName()) : null;
        Set<Body> bodies = new LinkedHashSet<>();
        for (Class<?> type : classes) {
            if (type.isHidden() && wanted != null && wanted.isInterface() && wanted.isAssignableFrom(type)) {
                node(type).methods.forEach(method -> bodies.add(new Body(type, method)));
            }
        }
        return new Targets(bodies, false);
    }

    boolean hasSubtypeOf(Class<?> type) {
        return classes.stream().anyMatch(type::isAssignableFrom);
    }

    List<Body> methodsNamed(Class<?> type, String name) {
        return node(type)
                .methods.stream()
                .filter(method -> method.name.equals(name))
                .map(method -> new Body(type, method))
                .toList();
    }

    /** The static initialisers that using a class from this body may still run. */
    List<Body> initializers(Body user, String className) {
        List<Body> bodies = new ArrayList<>();
        Class<?> type = Jvm.isApplication(className) ? load(user.owner, className) : null;
        for (; type != null && RawObjects.needsInitialization(type); type = type.getSuperclass()) {
            Body initializer = declared(type, "<clinit>", "()V");
            if (initializer != null) {
                bodies.add(initializer);
            }
        }
        return bodies;
    }

    /** Whether a static field is assignable and of a class that does not cross by value. */
    boolean holdsHostObject(Body user, FieldInsnNode read) {
        Class<?> content = load(user.owner, Type.getType(read.desc).getInternalName());
        return (content == null || !content.isEnum() && !content.isRecord()) && isAssignable(user, read);
    }

    /** Whether the field's value may reach a device with an array in it. */
    static boolean crossesWithArray(Body user, FieldInsnNode field) {
        if (field.desc.startsWith("[")) {
            return !field.desc.endsWith("Lsitu/Device;");
        }
        Class<?> type = field.desc.startsWith("L")
                ? load(user.owner, Type.getType(field.desc).getInternalName())
                : null;
        return type != null && (type == Object.class || type.isRecord());
    }

    /** Whether a static field of the application is not final. */
    boolean isAssignable(Body user, FieldInsnNode read) {
        for (Class<?> type = load(user.owner, read.owner); type != null; type = type.getSuperclass()) {
            for (FieldNode field : node(type).fields) {
                if (field.name.equals(read.name)) {
                    return (field.access & Opcodes.ACC_FINAL) == 0;
                }
            }
        }
        return false;
    }

    private Targets find(Call call) {
        Set<Body> bodies = new LinkedHashSet<>();
        boolean found = select(call.named, call, bodies);
        boolean isPrivate =
                bodies.size() == 1 && (bodies.iterator().next().code.access & Opcodes.ACC_PRIVATE) != 0;
        if (!call.dispatched || isPrivate) {
            return new Targets(bodies, !found);
        }
        boolean outside = !Jvm.isApplication(call.named);
        for (Class<?> type : classes) {
            if (call.named.isAssignableFrom(type)) {
                outside |= !select(type, call, bodies);
            }
        }
        return new Targets(bodies, outside);
    }

    /** Adds what the call runs on exactly this class. False if that may be something else. */
    private boolean select(Class<?> receiver, Call call, Set<Body> bodies) {
        Class<?> type = receiver;
        for (; type != null && Jvm.isApplication(type); type = type.getSuperclass()) {
            Body body = declared(type, call.name, call.descriptor);
            if (body != null) {
                boolean hasCode = body.code.instructions.size() > 0;
                if (hasCode) {
                    bodies.add(body);
                }
                return hasCode;
            }
        }
        return selectDefaults(receiver, call, bodies) && type == Object.class;
    }

    private boolean selectDefaults(Class<?> type, Call call, Set<Body> bodies) {
        if (type == null || !Jvm.isApplication(type)) {
            return false;
        }
        Body body = type.isInterface() ? declared(type, call.name, call.descriptor) : null;
        if (body != null && body.code.instructions.size() > 0) {
            bodies.add(body);
            return true;
        }
        boolean found = selectDefaults(type.getSuperclass(), call, bodies);
        for (Class<?> parent : type.getInterfaces()) {
            found |= selectDefaults(parent, call, bodies);
        }
        return found;
    }

    private Body declared(Class<?> type, String name, String descriptor) {
        for (MethodNode method : node(type).methods) {
            if (method.name.equals(name)
                    && (method.desc.equals(descriptor) || isAlias(type, method, descriptor))) {
                return new Body(type, method);
            }
        }
        return null;
    }

    /** A lambda's class may have bridges of its one method. */
    private static boolean isAlias(Class<?> type, MethodNode method, String descriptor) {
        return type.isHidden()
                && Type.getArgumentTypes(method.desc).length == Type.getArgumentTypes(descriptor).length;
    }

    private ClassNode node(Class<?> type) {
        return nodes.computeIfAbsent(type, Program::read);
    }

    private static ClassNode read(Class<?> type) {
        ClassNode node = new ClassNode();
        byte[] bytes = Jvm.isApplication(type) ? ClassBytes.of(type) : null;
        if (bytes != null) {
            ClassBytes.reader(bytes).accept(node, ClassReader.SKIP_FRAMES);
        } else if (Lambdas.hostOf(type) != null) {
            node.methods.add(methodOf(Lambdas.instructionOf(type)));
        }
        return node;
    }

    /** Only the call and what becomes of its result; the operands are left out. */
    private static MethodNode methodOf(InvokeDynamicInsnNode lambda) {
        String descriptor = ((Type) lambda.bsmArgs[0]).getDescriptor();
        MethodNode method = new MethodNode(Opcodes.ACC_PUBLIC, lambda.name, descriptor, null, null);
        MethodInsnNode call = implementationOf(lambda);
        method.instructions.add(call);
        Type given = Type.getReturnType(call.desc);
        Type wanted = Type.getReturnType(descriptor);
        if (given.getSort() > Type.VOID && given.getSort() < Type.ARRAY && wanted.getSort() == Type.OBJECT) {
            new GeneratorAdapter(method, method.access, method.name, descriptor).valueOf(given);
        }
        method.visitInsn(wanted.getOpcode(Opcodes.IRETURN));
        return method;
    }

    static Class<?> load(Class<?> user, String name) {
        try {
            return Class.forName(name.replace('/', '.'), false, user.getClassLoader());
        } catch (ClassNotFoundException | LinkageError missing) {
            return null; // The JVM reports it if the instruction is ever reached.
        }
    }
}
