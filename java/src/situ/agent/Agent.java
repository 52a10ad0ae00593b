package situ.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import situ.SituException;
import situ.internal.Jvm;
import situ.internal.LoopClasses;
import situ.internal.OpenFailures;
import situ.internal.Session;
import situ.internal.loop.LoopSite;
import situ.internal.proxy.LateHooks;

/**
 * Rewrites each class of the application as it loads, so that any of its objects can be a proxy and its loops
 * can be offered to devices. It opens no device, unless the run is to write counters or an explanation.
 *
 * <p>It comes after the transformers of all other agents on the command line, whatever their order. So a
 * coverage tool sees each class as it was compiled, and devices run what those agents made of it.
 */
public final class Agent implements ClassFileTransformer {
    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        if (!takeLastPlace(instrumentation) || !Jvm.attach(instrumentation)) {
            return;
        }
        if (System.getProperty("situ.via") != null) {
            System.getProperties().putIfAbsent("situ.device", "node");
        }
        EarlyClasses.note(instrumentation);
        LoopClasses.setOutliner(new LoopMethods());
        instrumentation.addTransformer(new Agent(), true);
        // Another agent's thread may have loaded more meanwhile.
        EarlyClasses.guard(instrumentation, EarlyClasses.note(instrumentation));
        String explained = System.getProperty("situ.explain");
        if (explained != null) {
            System.setOut(System.err); // Standard output is for the explanation.
            LoopSite.explainAtExit(explained);
        }
        if (System.getProperty("situ.stats") != null || explained != null) {
            openForStats();
        }
        if (System.getProperty("situ.report") != null || System.getProperty("situ.trace") != null) {
            Session.warnAtExitIfNothingToReport();
        }
    }

    /**
     * The JVM calls the agents that can retransform last, in the order in which they gained that ability. A
     * manifest asks for it before any agent runs, so Situ's does not, and the JDK's own method grants it now.
     */
    private static boolean takeLastPlace(Instrumentation jvm) {
        Class<?> type = jvm.getClass();
        Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(Agent.class.getModule()));
        jvm.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        try {
            Field agent = type.getDeclaredField("mNativeAgent");
            Method grant =
                    type.getDeclaredMethod("setHasRetransformableTransformers", long.class, boolean.class);
            agent.setAccessible(true);
            grant.setAccessible(true);
            grant.invoke(jvm, agent.getLong(jvm), false);
            return true;
        } catch (ReflectiveOperationException failure) {
            Session.warn("the agent cannot start on this JDK: " + failure);
            return false;
        }
    }

    /** The file is wanted even of a program that uses no device. An exception here would abort the JVM. */
    private static void openForStats() {
        try {
            Session.id();
        } catch (SituException failure) {
            if (OpenFailures.mayEndRun()) {
                OpenFailures.endRun(failure);
            }
            Session.warn("no counters will be written: " + failure.getMessage());
        }
    }

    /** Rewritten code calls this with the bytes that it is about to define as a hidden class. */
    public static byte[] guardHidden(MethodHandles.Lookup lookup, byte[] bytes) {
        try {
            return new ClassRewriter(lookup.lookupClass().getClassLoader(), bytes).rewriteHidden();
        } catch (MethodTooLargeException | ClassTooLargeException failure) {
            LateHooks.enterUnguarded();
            return bytes;
        } catch (RuntimeException malformed) {
            return bytes; // The JVM is about to say what is wrong.
        }
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        boolean isStream = SerializationGuards.STREAM.equals(name);
        if (name != null && !isStream && !Jvm.isApplication(name)) {
            return null;
        }
        // The JVM would drop a transformer's exception without a word.
        try {
            if (isStream) {
                return SerializationGuards.rewrite(bytes);
            }
            ClassRewriter rewriter = new ClassRewriter(loader, bytes);
            return redefined == null ? rewriter.rewrite() : rewriter.rewriteLoaded(redefined);
        } catch (RuntimeException | LinkageError failure) {
            if (redefined != null) {
                Jvm.noteUnguarded(redefined, failure);
            }
            Session.warn("cannot rewrite the class " + name + ", so it cannot work with proxies: " + failure);
            return null;
        }
    }
}
