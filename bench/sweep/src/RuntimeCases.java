import java.io.OutputStream;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.ServiceLoader;
import java.util.function.IntUnaryOperator;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

/** What frameworks ask of the VM itself: new classes, call sites, references, stacks and the management beans. */
final class RuntimeCases extends Sweep {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static {
        System.loadLibrary("sweep");
    }

    static final class Defined {}

    sealed interface Shape permits Square {}

    record Square(int side) implements Shape {}

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static final class Resource implements AutoCloseable {
        @Override
        public void close() {
            throw new IllegalStateException();
        }
    }

    static native int touchLargeArray(byte[] bytes);

    static native int readElements(Object[] values);

    static native void throwFromC();

    static native Object makeObjects();

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    static int unwind(int depth) {
        try {
            synchronized (RuntimeCases.class) {
                return depth == 0 ? Integer.parseInt("") : unwind(depth - 1);
            }
        } finally {
            escaped = null;
        }
    }

    static long failures(Case action) {
        try {
            action.run();
            return 0;
        } catch (Throwable thrown) {
            return 1 + thrown.getSuppressed().length;
        }
    }

    @Override
    void cases() throws Throwable {
        byte[] classBytes = Defined.class.getResourceAsStream("RuntimeCases$Defined.class").readAllBytes();
        time("define-class", () -> new Loader().define(classBytes).getDeclaredFields().length);
        time("hidden-class",
                () -> count(MethodHandles.lookup().defineHiddenClass(classBytes, true).lookupClass().isHidden()));
        MethodType supplier = MethodType.methodType(IntUnaryOperator.class);
        MethodHandle descend = MethodHandles.lookup().findStatic(
                RuntimeCases.class, "descend", MethodType.methodType(int.class, int.class));
        time("make-lambda",
                ()
                        -> ((IntUnaryOperator) LambdaMetafactory
                                        .metafactory(MethodHandles.lookup(), "applyAsInt", supplier, descend.type(),
                                                descend, descend.type())
                                        .getTarget()
                                        .invokeExact())
                                .applyAsInt(1));
        time("missing-class", () -> failures(() -> Class.forName("no.such.Name").hashCode()));
        time("load-loaded-class", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += Sweep.class.getClassLoader().loadClass("java.util.List").getModifiers();
            }
            return sum;
        });
        time("find-resource", () -> count(Object.class.getResource("Object.class") != null));
        time("service-loader", () -> ServiceLoader.load(FileSystemProvider.class).stream().count());
        MethodHandle[] targets = {MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, 2)};
        time("call-site", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (int) INVOKER.invokeExact();
            }
            return sum;
        });
        MutableCallSite changing = new MutableCallSite(targets[0]);
        time("set-target", () -> {
            for (int i = 0; i < 20; i++) {
                changing.setTarget(targets[i & 1]);
            }
            return 0;
        });
        time("switch-point", () -> {
            SwitchPoint point = new SwitchPoint();
            MethodHandle guarded = point.guardWithTest(targets[0], targets[1]);
            SwitchPoint.invalidateAll(new SwitchPoint[] {point});
            return (int) guarded.invokeExact();
        });
        time("reflect-handle", () -> count(MethodHandles.reflectAs(Method.class, descend) != null));
        time("nests", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += count(Square.class.isNestmateOf(Shape.class)) + count(Shape.class.isSealed());
            }
            return sum;
        });
        time("record-components", () -> Square.class.getRecordComponents().length);
        time("generic-types", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += ArrayList.class.getGenericSuperclass().getTypeName().length();
            }
            return sum;
        });
        time("protection-domain", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(Sweep.class.getProtectionDomain() != null) + count(Sweep.class.getPackage() != null);
            }
            return sum;
        });
        time("array-set", () -> {
            for (int i = 0; i < 400; i++) {
                Array.set(words, i, words[i]);
                Array.setInt(ints, i, ints[i]);
            }
            return 0;
        });
        time("deep-recursion", () -> descend(5000));
        time("stack-overflow", () -> failures(() -> descend(-1)));
        time("finally-blocks", () -> failures(() -> unwind(30)));
        time("suppressed", () -> failures(() -> {
            try (Resource resource = new Resource()) {
                throw new IllegalArgumentException();
            }
        }));
        time("null-message", () -> {
            try {
                return ((String) (escaped = null)).length();
            } catch (NullPointerException e) {
                escaped = e.getMessage();
                return 1;
            }
        });
        Method parse = Integer.class.getMethod("parseInt", String.class);
        time("invoke-throwing", () -> failures(() -> (Integer) parse.invoke(null, "")));
        time("all-stack-traces", () -> count(Thread.getAllStackTraces().isEmpty()));
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        time("thread-cpu-time", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += count(threads.getCurrentThreadCpuTime() > 0);
            }
            return sum;
        });
        time("thread-info", () -> count(threads.getThreadInfo(Thread.currentThread().getId()) != null));
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        time("heap-usage", () -> count(memory.getHeapMemoryUsage().getUsed() > 0));
        time("yield", () -> {
            for (int i = 0; i < 10; i++) {
                Thread.yield();
            }
            return 0;
        });
        Cleaner cleaner = Cleaner.create();
        time("cleaner", () -> {
            for (int i = 0; i < 100; i++) {
                cleaner.register(new Object(), () -> {}).clean();
            }
            return 0;
        });
        SoftReference<String> soft = new SoftReference<>(text);
        time("soft-reference", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += soft.get().length();
            }
            return sum;
        });
        time("intern-new", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += Long.toString(random.nextLong() | 1L << 62 | 1L << 61).intern().isEmpty() ? 1 : 0;
            }
            return sum;
        });
        Logger logger = Logger.getAnonymousLogger();
        logger.setUseParentHandlers(false);
        logger.addHandler(new StreamHandler(OutputStream.nullOutputStream(), new SimpleFormatter()));
        time("logging", () -> {
            logger.info("message");
            return 0;
        });
        byte[] large = new byte[1 << 20];
        time("jni-large-array", () -> touchLargeArray(large));
        time("jni-elements", () -> readElements(words));
        time("jni-throw", () -> failures(() -> {
            throwFromC();
            return 0;
        }));
        time("jni-new-objects", () -> count(makeObjects() != null));
    }
}
