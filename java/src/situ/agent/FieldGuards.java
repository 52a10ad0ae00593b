package situ.agent;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import situ.internal.Jvm;
import situ.internal.proxy.Handle;
import situ.internal.proxy.Origins;
import situ.internal.proxy.Stubs;

/**
 * Puts a call before each access to a field of an object that may be a proxy:
 *
 * <pre>
 * int k = node.key;    becomes    situ$5(node); int k = node.key;
 * node.key = k;        becomes    situ$6(node, k); node.key = k;</pre>
 *
 * <p>Each helper returns at once unless the object has a handle. Otherwise the first brings the remote value
 * into the proxy's own field, and the second writes the remote field. The call adds no branch, so the
 * method's stack map frames stay valid. An object that the method made is no proxy, and nor is {@code this},
 * because a method of a proxy never gets past its guard.
 *
 * <p>A write to a static field is announced too, since queued calls that read it must run first.
 */
final class FieldGuards {
    private final Helpers helpers;
    private final Map<String, GeneratorAdapter> guards = new HashMap<>();

    FieldGuards(Helpers helpers) {
        this.helpers = helpers;
    }

    void guard(MethodNode method) {
        AbstractInsnNode[] instructions = method.instructions.toArray();
        Origins origins = null;
        for (AbstractInsnNode instruction : instructions) {
            if (origins == null && isAccess(instruction)) {
                origins = new Origins(helpers.type().name, method);
            }
        }
        for (int i = 0; i < instructions.length; i++) {
            if (instructions[i] instanceof FieldInsnNode write && write.getOpcode() == Opcodes.PUTSTATIC
                    && !(method.name.equals("<clinit>") && write.owner.equals(helpers.type().name))) {
                method.instructions.insertBefore(write, announce(write));
            }
            if (instructions[i] instanceof InvokeDynamicInsnNode dynamic && isRecordEquals(dynamic)) {
                method.instructions.insertBefore(
                        dynamic, helpers.canGrow() ? readComponents() : readComponentsLate());
            }
            if (isAccess(instructions[i]) && origins.of(i, instructions[i]).mayBeProxy()) {
                method.instructions.insertBefore(
                        instructions[i], call((FieldInsnNode) instructions[i], method.maxLocals));
            }
        }
    }

    private static boolean isAccess(AbstractInsnNode instruction) {
        return instruction.getOpcode() == Opcodes.GETFIELD || instruction.getOpcode() == Opcodes.PUTFIELD;
    }

    private static boolean isRecordEquals(InvokeDynamicInsnNode dynamic) {
        return dynamic.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")
                && dynamic.name.equals("equals");
    }

    /**
     * A record's equals reads the fields of the other record, which is on the stack, through method handles.
     */
    private InsnList readComponents() {
        String record = helpers.type().name;
        GeneratorAdapter code = helpers.add("(" + Stubs.OBJECT + ")V");
        Label done = new Label();
        code.loadArg(0);
        code.instanceOf(Type.getObjectType(record));
        code.visitJumpInsn(Opcodes.IFEQ, done);
        for (FieldNode field : helpers.type().fields) {
            if ((field.access & Opcodes.ACC_STATIC) == 0) {
                code.loadArg(0);
                code.checkCast(Type.getObjectType(record));
                helpers.callOf(helper(new FieldInsnNode(Opcodes.GETFIELD, record, field.name, field.desc)))
                        .accept(code);
            }
        }
        helpers.mark(code, done);
        code.returnValue();
        InsnList call = new InsnList();
        call.add(new InsnNode(Opcodes.DUP));
        call.add(helpers.callOf(code));
        return call;
    }

    private InsnList readComponentsLate() {
        InsnList code = new InsnList();
        for (FieldNode field : helpers.type().fields) {
            if ((field.access & Opcodes.ACC_STATIC) == 0) {
                code.add(call(
                        new FieldInsnNode(Opcodes.GETFIELD, helpers.type().name, field.name, field.desc), 0));
            }
        }
        return code;
    }

    private InsnList announce(FieldInsnNode write) {
        InsnList code = new InsnList();
        code.add(new LdcInsnNode(helpers.site(write.owner, write.name, write.desc).id()));
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, Stubs.HOOKS, "beforeStaticWrite", "(I)V"));
        return code;
    }

    private InsnList call(FieldInsnNode access, int freeLocal) {
        InsnList code = new InsnList();
        code.add(new InsnNode(Opcodes.DUP));
        if (access.getOpcode() == Opcodes.GETFIELD) {
            code.add(guardOf(access));
            return code;
        }
        Type value = Type.getType(access.desc);
        code.insert(new VarInsnNode(value.getOpcode(Opcodes.ISTORE), freeLocal));
        code.add(new VarInsnNode(value.getOpcode(Opcodes.ILOAD), freeLocal));
        code.add(guardOf(access));
        code.add(new VarInsnNode(value.getOpcode(Opcodes.ILOAD), freeLocal));
        return code;
    }

    /** Takes the object from the stack, and for a write the value. */
    private InsnList guardOf(FieldInsnNode access) {
        MethodNode guard = new MethodNode();
        if (!helpers.canGrow()) {
            callLateHook(new GeneratorAdapter(guard, Opcodes.ACC_STATIC, "guard", "()V"), access);
            return guard.instructions;
        }
        String key = access.getOpcode() + access.owner + "." + access.name + "." + access.desc;
        if (!guards.containsKey(key)) {
            guards.put(key, helper(access));
        }
        guard.instructions.add(helpers.callOf(guards.get(key)));
        return guard.instructions;
    }

    private void callLateHook(GeneratorAdapter code, FieldInsnNode access) {
        boolean reads = access.getOpcode() == Opcodes.GETFIELD;
        String value = reads ? "" : Stubs.OBJECT;
        if (!reads && Stubs.isPrimitive(Type.getType(access.desc))) {
            Stubs.toBits(code, Type.getType(access.desc));
            value = "J";
        }
        code.push(helpers.site(access.owner, access.name, access.desc).id());
        code.visitMethodInsn(Opcodes.INVOKESTATIC, Stubs.LATE_HOOKS, reads ? "read" : "write",
                "(" + Stubs.OBJECT + value + "I)V", false);
    }

    private GeneratorAdapter helper(FieldInsnNode access) {
        boolean reads = access.getOpcode() == Opcodes.GETFIELD;
        Type value = Type.getType(access.desc);
        String passed = Stubs.isPrimitive(value) ? access.desc : Stubs.OBJECT;
        String owner = Jvm.hasHandleField(access.owner) ? access.owner : null;
        GeneratorAdapter code = helpers.add("(L" + access.owner + ";" + (reads ? "" : passed) + ")V");
        Label done = new Label();
        code.loadArg(0);
        code.ifNull(done);
        code.loadArg(0);
        Stubs.loadHandle(code, owner);
        code.ifNull(done);
        if (reads) {
            code.loadArg(0);
        }
        code.loadArg(0);
        Stubs.loadHandle(code, owner);
        code.push(helpers.site(access.owner, access.name, access.desc).id());
        if (reads) {
            Stubs.hook(code, "read", "(" + Stubs.OBJECT + Handle.DESCRIPTOR + "I)V");
        } else {
            code.loadArg(1);
            if (Stubs.isPrimitive(value)) {
                Stubs.toBits(code, value);
            }
            Stubs.hook(code, "write",
                    "(" + Handle.DESCRIPTOR + "I" + (Stubs.isPrimitive(value) ? "J" : passed) + ")V");
        }
        helpers.mark(code, done);
        code.returnValue();
        return code;
    }
}
