package situ.agent;

import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.ClassBytes;
import situ.internal.GeneratedNames;
import situ.internal.Jvm;
import situ.internal.Site;
import situ.internal.proxy.Stubs;

/**
 * Starts a method with a test that sends the call to a device. An instance method goes if its receiver is a
 * proxy:
 *
 * <pre>if (this.situ$handle != null) return (Node) Hooks.call(this, this.situ$handle, SITE, arguments);</pre>
 *
 * <p>A static method with a proxy among its arguments asks Hooks.callStatic, which gives either the result or
 * Hooks.STAY, and in that case the body runs here. The test lies in the callee, so it serves every caller:
 * the JDK, reflection and method handles too. Constructors, initialisers, bridges and synthetic static
 * methods have none.
 */
final class MethodGuards {
    private MethodGuards() {}

    static void guard(Helpers helpers, MethodNode method) {
        if (method.name.startsWith("<") || (method.access & Opcodes.ACC_BRIDGE) != 0) {
            return;
        }
        MethodNode guard = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(guard, method.access, method.name, method.desc);
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            Site site = helpers.site(helpers.type().name, method.name, method.desc);
            guardReceiver(helpers, code, site);
            announceRun(code, site);
        } else if ((method.access & Opcodes.ACC_SYNTHETIC) == 0 && mayTakeProxy(code.getArgumentTypes())) {
            Site site = helpers.site(helpers.type().name, method.name, method.desc);
            guardArguments(helpers, code, site);
            announceRun(code, site);
        }
        if (guard.instructions.size() > 0 && hasLines(method)) {
            LabelNode start = new LabelNode();
            guard.instructions.insert(new LineNumberNode(GeneratedNames.GUARD_LINE, start));
            guard.instructions.insert(start);
        }
        method.instructions.insert(guard.instructions);
    }

    /** Whether a line starts with the body, so that the guard's line cannot reach into it. */
    private static boolean hasLines(MethodNode method) {
        return Probes.bodyOf(method).getNext() instanceof LineNumberNode;
    }

    private static void guardReceiver(Helpers helpers, GeneratorAdapter code, Site site) {
        String owner = helpers.isInterface() || !Jvm.hasHandleField(helpers.type().name)
                ? null
                : helpers.type().name;
        Label body = new Label();
        code.loadThis();
        Stubs.loadHandle(code, owner);
        code.ifNull(body);
        Stubs.forward(code, owner, site);
        helpers.mark(code, body);
        code.visitInsn(Opcodes.NOP); // The body may start with a frame of its own.
    }

    /** The method is about to run here, which calls of it that wait in a queue may not have expected. */
    private static void announceRun(GeneratorAdapter code, Site site) {
        code.push(site.id());
        Stubs.hook(code, "beforeHostRun", "(I)V");
    }

    private static void guardArguments(Helpers helpers, GeneratorAdapter code, Site site) {
        Label body = new Label();
        if (helpers.canGrow()) {
            code.loadArgs();
            helpers.callOf(placer(helpers, code.getArgumentTypes(), site)).accept(code);
        } else {
            callStatic(code, Stubs.LATE_HOOKS, site);
        }
        code.dup();
        loadStay(code);
        code.visitJumpInsn(Opcodes.IF_ACMPEQ, body);
        code.unbox(code.getReturnType());
        code.returnValue();
        helpers.mark(code, body, "java/lang/Object");
        code.pop();
    }

    /** A helper that gives Hooks.STAY, or the result of the call on a device. */
    private static GeneratorAdapter placer(Helpers helpers, Type[] parameters, Site site) {
        GeneratorAdapter code = helpers.add(Type.getMethodDescriptor(Type.getType(Stubs.OBJECT), parameters));
        Label remote = new Label();
        for (int i = 0; i < parameters.length; i++) {
            if (mayTakeProxy(parameters[i])) {
                Label next = new Label();
                code.loadArg(i);
                code.ifNull(next);
                code.loadArg(i);
                Stubs.loadHandle(code,
                        hasHandleField(helpers, parameters[i]) ? parameters[i].getInternalName() : null);
                code.ifNonNull(remote);
                helpers.mark(code, next);
            }
        }
        loadStay(code);
        code.returnValue();
        helpers.mark(code, remote);
        callStatic(code, Stubs.HOOKS, site);
        code.returnValue();
        return code;
    }

    private static void callStatic(GeneratorAdapter code, String hooks, Site site) {
        code.push(site.id());
        Stubs.loadArguments(code);
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC, hooks, "callStatic", "(I[" + Stubs.OBJECT + ")" + Stubs.OBJECT, false);
    }

    private static void loadStay(GeneratorAdapter code) {
        code.visitFieldInsn(Opcodes.GETSTATIC, Stubs.HOOKS, "STAY", Stubs.OBJECT);
    }

    private static boolean mayTakeProxy(Type... parameters) {
        for (Type parameter : parameters) {
            if (Jvm.mayBeProxy(parameter)) {
                return true;
            }
        }
        return false;
    }

    /** True only for a class that is known to have the field, and that this class may name. */
    private static boolean hasHandleField(Helpers helpers, Type type) {
        String name = type.getInternalName();
        byte[] bytes = Jvm.hasHandleField(name) ? ClassBytes.find(helpers.loader(), name) : null;
        if (bytes == null) {
            return false;
        }
        int access = ClassBytes.reader(bytes).getAccess();
        return (access & Opcodes.ACC_INTERFACE) == 0
                && ((access & Opcodes.ACC_PUBLIC) != 0
                        || packageOf(name).equals(packageOf(helpers.type().name)));
    }

    private static String packageOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }
}
