import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;

/** Runs each public static method of the classes named as arguments. They need four devices. */
public final class Cases {
    private Cases() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        int failures = 0;
        for (String name : args) {
            Method[] methods = Class.forName(name).getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (Modifier.isPublic(method.getModifiers()) && !passes(method)) {
                    failures++;
                }
            }
        }
        System.exit(failures == 0 ? 0 : 1);
    }

    private static boolean passes(Method method) throws IllegalAccessException {
        String name = method.getDeclaringClass().getName() + "." + method.getName();
        try {
            method.invoke(null);
            System.out.println("passed: " + name);
            return true;
        } catch (InvocationTargetException failure) {
            System.out.println("FAILED: " + name);
            failure.getCause().printStackTrace(System.out);
            return false;
        }
    }
}
