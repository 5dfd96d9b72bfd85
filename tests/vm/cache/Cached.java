import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/**
 * Runs the experiment that its argument names, often enough to have it compiled, and prints its first and last result.
 * Each depends on something that -Dother=true, or another version of Parts.java, changes.
 */
@SuppressWarnings("removal")
public class Cached {
    static final boolean OTHER = Boolean.getBoolean("other");
    /** Not final, so the compiler cannot see it. */
    static boolean other = OTHER;
    static final StringBuilder EVENTS = new StringBuilder();

    static final long NUMBER = OTHER ? 1L << 40 : 3;
    static final Object FIRST = new Object();
    static final Object SECOND = OTHER ? FIRST : new Object();
    static final int[] ARRAY = new int[OTHER ? 2 : 5];
    static final Number BOXED = OTHER ? (Number) 2.5 : (Number) 7;
    static final Class<?> TYPE = OTHER ? String.class : Integer.class;
    static final MethodHandle HANDLE = find(OTHER ? "two" : "one");
    static final MutableCallSite SITE = new MutableCallSite(HANDLE);
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static Animal animal = OTHER ? create("Cached$Cat") : new Animal();

    static class Animal {
        int legs() { return 0; }
    }

    static class Cat extends Animal {
        @Override
        int legs() { return 4; }
    }

    static class Lazy {
        static int count = EVENTS.append("initialised ").length();
    }

    static class Patched {
        static final int VALUE = one();
        static Object read() { return VALUE; }
    }

    /** Lets itself be seen before its component is set. */
    record Early(int number) {
        static Early latest;

        Early {
            latest = this;
            Seen.read();
        }
    }

    static class Seen {
        static final Early EARLY = Early.latest;
        static Object read() { return EARLY.number(); }
    }

    static int one() { return 1; }
    static int two() { return 2; }

    static Object number() { return NUMBER; }
    static Object sameness() { return FIRST == SECOND; }
    static Object length() { return ARRAY.length; }
    static Object objectClass() { return BOXED instanceof Integer; }
    static Object mirror() { return TYPE.isInstance(BOXED); }
    static Object failure() {
        try {
            return ARRAY[7];
        } catch (RuntimeException e) {
            return e.getMessage();
        }
    }
    static Object override() { return animal.legs(); }
    static Object initialization() { return other ? 0 : Lazy.count; }
    static Object literal() { return other ? 0 : "never interned by another"; }
    static Object guarded() { return other ? "" : sun.misc.Signal.class; }
    static Object parts() { return new Parts().value(); }
    static Object export() { return jdk.internal.misc.VM.isBooted(); }
    static Object handle() { return call(HANDLE); }
    static Object callSite() { return call(INVOKER); }

    static Object assertion() {
        boolean enabled = false;
        assert enabled = true;
        return enabled;
    }

    static int call(MethodHandle handle) {
        try {
            return (int) handle.invokeExact();
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static MethodHandle find(String name) {
        try {
            return MethodHandles.lookup().findStatic(Cached.class, name, MethodType.methodType(int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Animal create(String name) {
        try {
            return (Animal) Class.forName(name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Parts in a loader of its own, which notes what it is asked for. */
    static Callable<?> plugin() throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {Path.of("parts.jar").toUri().toURL()}, null) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                EVENTS.append(name).append(' ');
                return super.loadClass(name);
            }
        };
        return (Callable<?>) loader.loadClass("Parts").getConstructor().newInstance();
    }

    static String repeat(Callable<?> experiment) throws Exception {
        try {
            Object first = experiment.call();
            for (int i = 0; i < 3000; i++) experiment.call();
            return first + " " + experiment.call();
        } catch (LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }

    static Object run(String name) throws Exception {
        switch (name) {
            case "plugin":
                return repeat(plugin()) + " " + EVENTS;
            case "plugins":
                String results = "";
                for (int i = 0; i < 4; i++) {
                    results += repeat(plugin()) + " ";
                    if (i % 2 == (OTHER ? 0 : 1)) System.gc();
                }
                return results;
            case "initialization":
                Class.forName("Cached$Lazy", false, Cached.class.getClassLoader());
                return repeat(Cached::initialization) + " " + EVENTS;
            case "literal":
                repeat(Cached::literal);
                String made = new StringBuilder("never interned ").append("by another").toString();
                return made.intern() == made;
            case "lateOverride":
                String before = repeat(Cached::override);
                if (Boolean.getBoolean("late")) animal = create("Cached$Cat");
                return before + " " + repeat(Cached::override);
            case "callSite":
                before = repeat(Cached::callSite);
                if (Boolean.getBoolean("late")) SITE.setTarget(find("two"));
                return before + " " + repeat(Cached::callSite);
            case "patched":
                before = OTHER ? "" + Patched.read() : repeat(Patched::read);
                var theUnsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                theUnsafe.setAccessible(true);
                var unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
                unsafe.putInt(Patched.class, unsafe.staticFieldOffset(Patched.class.getDeclaredField("VALUE")), 2);
                return before + " " + Patched.read();
            case "halfBuilt":
                new Early(OTHER ? 5 : 0);
                return repeat(Seen::read);
            case "hashes":
                repeat(Cached::callSite);
                int[] hashes = {new Object().hashCode(), 0};
                Thread worker = new Thread(() -> hashes[1] = new Object().hashCode());
                worker.start();
                worker.join();
                return hashes[0] + " " + hashes[1];
            case "guarded":
                Class.forName("sun.misc.Signal");
                if (!OTHER) return repeat(Cached::guarded);
                guarded();
                other = false;
                System.setSecurityManager(new SecurityManager());
                try {
                    return guarded();
                } catch (SecurityException e) {
                    return "refused";
                }
            case "service":
                while (true) {
                    System.out.println(repeat(Cached::parts));
                    if (System.in.read() < 0) return "done";
                }
            default:
                var method = Cached.class.getDeclaredMethod(name);
                return repeat(() -> {
                    try {
                        return method.invoke(null);
                    } catch (java.lang.reflect.InvocationTargetException e) {
                        throw (Error) e.getCause();
                    }
                });
        }
    }

    public static void main(String[] args) throws Exception {
        // Enough compiling for the cache to be worth saving.
        for (int i = 0; i < 600; i++) String.format("%5d", i);
        System.out.println(run(args[0]));
    }
}
