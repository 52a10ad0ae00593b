package situ.agent;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.MethodNode;
import situ.internal.LoopClasses;
import situ.internal.Site;
import situ.internal.loop.LoopSite;

/**
 * Puts an offer on the way into each loop of a method. Devices may run some or all of its iterations and
 * advance its variables; the loop itself always follows, and does what is left. For a loop that sums
 * the first n elements of a:
 *
 * <pre>
 * int i = 0;
 * if (LoopSite.isWanted(i - n, SITE)) {
 *     LoopFrame frame = LoopSite.frame(SITE).add(a).add(n).add(sum).add(i).offer();
 *     sum = frame.getJ(2);
 *     i = frame.getI(4);
 * }
 * boolean again = LoopSite.isRepeated(SITE);
 * for (; i &lt; n; i++) {
 *     sum += a.get(i);
 *     // if (again), go back to the offer after i++
 * }</pre>
 *
 * <p>The flag lets devices go on after an iteration that the host had to run. It never changes inside the
 * loop, so compiled code does not test it. Only the locals that the loop names are passed, and only those
 * that it assigns are read back. A loop that starts with values on the operand stack gets no offer, but keeps
 * its number, because the library numbers a method's loops in the same order.
 */
final class LoopEntries {
    private static final String SITE = "situ/internal/loop/LoopSite";
    private static final String FRAME = "situ/internal/loop/LoopFrame";
    private static final String INDEPENDENT = "Lsitu/Independent;";
    private static final String ANY_ORDER = "Lsitu/AnyOrder;";
    private static final int OFFER_STACK_WORDS = 3;
    private static final int NO_FLAG = -1;

    private final MethodNode method;
    private final List<MethodLoop> loops;
    private final int probes;

    private LoopEntries(MethodNode method, List<MethodLoop> loops) {
        this.method = method;
        this.loops = loops;
        this.probes = Probes.localOf(method);
    }

    /** It must come before any other change to the method. The bytes are the class as devices get it. */
    static void add(Helpers helpers, MethodNode method, List<MethodLoop> loops, byte[] forDevices) {
        LoopEntries entries = new LoopEntries(method, loops);
        List<LoopSite.Shape> shapes = new ArrayList<>();
        for (MethodLoop loop : loops) {
            shapes.add(new LoopSite.Shape(entries.usedLocals(loop), entries.isIndependent(loop),
                    entries.mayReorder(loop), writesStatic(loop),
                    ArrayUsers.opensArray(helpers.type(), loop)));
        }
        Site site = helpers.site(helpers.type().name, method.name, method.desc);
        int first = LoopSite.register(site, shapes, forDevices);
        LoopClasses.noteOffers(helpers.type().name);
        MethodLoop.spellOutFrames(helpers.type().name, method);
        MethodNode[] offers = new MethodNode[loops.size()];
        for (int i = 0; i < offers.length; i++) {
            if (loops.get(i).locals() != null) {
                int flag = loops.get(i).isEnteredOnlyAtStart(method) ? method.maxLocals++ : NO_FLAG;
                offers[i] = offer(loops.get(i), first + i, shapes.get(i).locals(), flag);
            }
        }
        method.maxStack += OFFER_STACK_WORDS;
        for (int i = 0; i < offers.length; i++) {
            if (offers[i] != null) {
                method.instructions.insert(loops.get(i).frame(), offers[i].instructions);
            }
        }
    }

    /** The kinds of the locals that are set at the loop's start and named inside it; V for the others. */
    private String usedLocals(MethodLoop loop) {
        char[] kinds = "V".repeat(method.maxLocals).toCharArray();
        if (loop.locals() == null) {
            return null;
        }
        for (AbstractInsnNode instruction : loop.instructions()) {
            int local = MethodLoop.localOf(instruction);
            if (local >= 0 && local != probes) {
                kinds[local] = loop.locals().charAt(local);
            }
        }
        return new String(kinds);
    }

    private static boolean writesStatic(MethodLoop loop) {
        for (AbstractInsnNode instruction : loop.instructions()) {
            if (instruction.getOpcode() == Opcodes.PUTSTATIC) {
                return true;
            }
        }
        return false;
    }

    /** {@code flag} is the local that tells whether to offer again after an iteration, or NO_FLAG. */
    private static MethodNode offer(MethodLoop loop, int site, String locals, int flag) {
        MethodNode offer = new MethodNode();
        GeneratorAdapter code = new GeneratorAdapter(offer, Opcodes.ACC_STATIC, "offer", "()V");
        LabelNode after = new LabelNode();
        offer.instructions.add(LoopDistance.of(loop));
        code.push(site);
        offer.visitMethodInsn(Opcodes.INVOKESTATIC, SITE, "isWanted", "(JI)Z", false);
        offer.instructions.add(new JumpInsnNode(Opcodes.IFEQ, after));
        code.push(site);
        offer.visitMethodInsn(Opcodes.INVOKESTATIC, SITE, "frame", "(I)L" + FRAME + ";", false);
        passLocals(offer, locals);
        offer.visitMethodInsn(Opcodes.INVOKEVIRTUAL, FRAME, "offer", "()L" + FRAME + ";", false);
        for (int local = 0; local < locals.length(); local++) {
            if (locals.charAt(local) != 'V' && loop.assigns(local)) {
                code.dup();
                code.push(local);
                takeLocal(offer, local, locals.charAt(local), loop.types().get(local));
            }
        }
        code.pop();
        offer.instructions.add(after);
        offer.instructions.add(new FrameNode(Opcodes.F_SAME, 0, null, 0, null));
        if (flag == NO_FLAG) {
            loop.repeatFrom(after);
        } else {
            code.push(site);
            testFlag(offer, loop, flag);
        }
        return offer;
    }

    private static void takeLocal(MethodNode offer, int local, char kind, Object frameType) {
        Type type = MethodLoop.typeOf(kind);
        offer.visitMethodInsn(
                Opcodes.INVOKEVIRTUAL, FRAME, "get" + kind, "(I)" + type.getDescriptor(), false);
        if (frameType instanceof String name) {
            offer.visitTypeInsn(Opcodes.CHECKCAST, name);
        } else if (kind == 'L') {
            offer.visitInsn(Opcodes.POP); // The frame says that it is null again after each iteration.
            offer.visitInsn(Opcodes.ACONST_NULL);
        }
        offer.visitVarInsn(type.getOpcode(Opcodes.ISTORE), local);
    }

    /** The site's number is on the stack. The flag exists only inside the loop. */
    private static void testFlag(MethodNode offer, MethodLoop loop, int flag) {
        LabelNode again = new LabelNode();
        LabelNode body = new LabelNode();
        offer.visitMethodInsn(Opcodes.INVOKESTATIC, SITE, "isRepeated", "(I)Z", false);
        offer.visitVarInsn(Opcodes.ISTORE, flag);
        offer.instructions.add(new JumpInsnNode(Opcodes.GOTO, body));
        FrameNode inside = new FrameNode(
                Opcodes.F_FULL, loop.frame().local.size(), loop.frame().local.toArray(), 0, new Object[0]);
        MethodLoop.addInt(inside, flag);
        offer.instructions.add(again);
        offer.instructions.add(inside);
        offer.visitVarInsn(Opcodes.ILOAD, flag);
        offer.instructions.add(new JumpInsnNode(Opcodes.IFNE, loop.start()));
        offer.instructions.add(body);
        offer.instructions.add(new FrameNode(Opcodes.F_SAME, 0, null, 0, null));
        for (AbstractInsnNode instruction : loop.instructions()) {
            if (instruction instanceof FrameNode frame && frame != loop.frame()) {
                MethodLoop.addInt(frame, flag);
            }
        }
        loop.repeatFrom(again);
    }

    private static void passLocals(MethodNode offer, String locals) {
        for (int local = 0; local < locals.length(); local++) {
            if (locals.charAt(local) != 'V') {
                Type type = MethodLoop.typeOf(locals.charAt(local));
                offer.visitVarInsn(type.getOpcode(Opcodes.ILOAD), local);
                offer.visitMethodInsn(Opcodes.INVOKEVIRTUAL, FRAME, "add",
                        "(" + type.getDescriptor() + ")L" + FRAME + ";", false);
            }
        }
    }

    /** The annotation is for the first loop that assigns its variable. */
    private boolean isIndependent(MethodLoop loop) {
        for (LocalVariableAnnotationNode variable : variablesWith(INDEPENDENT)) {
            for (MethodLoop other : loops) {
                if (isInScope(other, variable) && other.assigns(variable.index.get(0))) {
                    if (other == loop) {
                        return true;
                    }
                    break;
                }
            }
        }
        return false;
    }

    private boolean mayReorder(MethodLoop loop) {
        for (LocalVariableAnnotationNode variable : variablesWith(ANY_ORDER)) {
            if (isInScope(loop, variable)) {
                return true;
            }
        }
        return !withDescriptor(method.invisibleAnnotations, ANY_ORDER).isEmpty();
    }

    private List<LocalVariableAnnotationNode> variablesWith(String annotation) {
        return withDescriptor(method.invisibleLocalVariableAnnotations, annotation);
    }

    private static <T extends AnnotationNode> List<T> withDescriptor(List<T> annotations, String descriptor) {
        List<T> found = new ArrayList<>();
        for (T annotation : annotations == null ? List.<T>of() : annotations) {
            if (annotation.desc.equals(descriptor)) {
                found.add(annotation);
            }
        }
        return found;
    }

    private boolean isInScope(MethodLoop loop, LocalVariableAnnotationNode variable) {
        int start = method.instructions.indexOf(loop.start());
        for (int i = 0; i < variable.start.size(); i++) {
            if (start >= method.instructions.indexOf(variable.start.get(i))
                    && start < method.instructions.indexOf(variable.end.get(i))) {
                return true;
            }
        }
        return false;
    }
}
