package situ.internal;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Ties the class of each of the application's lambdas, which has no class file, to the code that made it. The
 * agent registers each invokedynamic that makes a lambda, and puts a call of {@link #made} after it. The
 * first such call shows the class.
 */
public final class Lambdas {
    private static final Map<Site, InvokeDynamicInsnNode> ORIGINS =
            Collections.synchronizedMap(new HashMap<>());
    private static final Map<Class<?>, Site> SITES = Collections.synchronizedMap(new WeakHashMap<>());

    /** By site. A stale entry costs only a second visit to the maps. */
    private static boolean[] seen = new boolean[0];

    private Lambdas() {}

    public static Site register(ClassLoader loader, String host, InvokeDynamicInsnNode instruction) {
        Site site = Site.register(loader, host, instruction.name, instruction.desc);
        ORIGINS.put(site, (InvokeDynamicInsnNode) instruction.clone(Map.of()));
        return site;
    }

    /** Rewritten code calls this with each lambda that it makes. */
    public static void made(Object lambda, int site) {
        boolean[] flags = seen;
        if (site >= flags.length || !flags[site]) {
            remember(lambda.getClass(), site);
        }
    }

    /** The class whose code made the lambda; null if this is not the class of a known lambda. */
    public static Class<?> hostOf(Class<?> lambda) {
        Site site = SITES.get(lambda);
        return site == null ? null : site.owner();
    }

    /** For a known lambda. */
    public static InvokeDynamicInsnNode instructionOf(Class<?> lambda) {
        return ORIGINS.get(SITES.get(lambda));
    }

    private static synchronized void remember(Class<?> lambda, int site) {
        SITES.put(lambda, Site.get(site));
        Jvm.advanceGeneration();
        if (site >= seen.length) {
            seen = Arrays.copyOf(seen, 2 * site + 1);
        }
        seen[site] = true;
    }
}
