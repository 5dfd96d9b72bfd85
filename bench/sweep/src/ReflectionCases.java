import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteOrder;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.IntUnaryOperator;

/** Reflection, proxies, method and variable handles, and JNI. */
@SuppressWarnings("removal")
final class ReflectionCases extends Sweep {
    @Deprecated
    public static final class Target {
        public int number = 5;
        private String name = "name";
        volatile long stamp;

        public static int add(int first, int second) {
            return first + second;
        }

        public String name() {
            return name;
        }
    }

    static final MethodHandle ADD;
    static final VarHandle NUMBER;
    static final VarHandle ELEMENTS = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final AtomicLongFieldUpdater<Target> STAMP = AtomicLongFieldUpdater.newUpdater(Target.class, "stamp");

    static {
        System.loadLibrary("sweep");
        try {
            ADD = MethodHandles.lookup().unreflect(Target.class.getMethod("add", int.class, int.class));
            NUMBER = MethodHandles.lookup().findVarHandle(Target.class, "number", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static native int increment(int value);

    static native int readField(Target target);

    static native int callBack(Target target);

    static native int lookUp(Target target);

    static native int readArray(int[] values);

    static native String copyString(String text);

    static native Object keepGlobally(Object value);

    @Override
    void cases() throws Throwable {
        Target target = new Target();
        Method add = Target.class.getMethod("add", int.class, int.class);
        Method getter = Target.class.getMethod("name");
        Field number = Target.class.getField("number");
        Field name = Target.class.getDeclaredField("name");
        name.setAccessible(true);
        Constructor<Target> constructor = Target.class.getConstructor();
        time("invoke", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (Integer) add.invoke(null, i, 1);
            }
            return sum;
        });
        time("invoke-getter", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += ((String) getter.invoke(target)).length();
            }
            return sum;
        });
        time("field-get", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += number.getInt(target);
            }
            return sum;
        });
        time("field-set", () -> {
            for (String word : words) {
                name.set(target, word);
            }
            return 0;
        });
        time("new-instance", () -> {
            for (int i = 0; i < 1000; i++) {
                escaped = constructor.newInstance();
            }
            return 0;
        });
        time("get-method", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += Target.class.getMethod("name").getParameterCount();
            }
            return sum;
        });
        time("get-methods", () -> String.class.getDeclaredMethods().length);
        time("for-name", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += Class.forName("java.util.ArrayList").getModifiers();
            }
            return sum;
        });
        time("annotations", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(Target.class.isAnnotationPresent(Deprecated.class));
            }
            return sum;
        });
        Class<?>[] types = {String.class, int[].class, Target.class, Map.Entry.class, Integer.class, int.class,
                Thread.State.class, Object.class};
        time("modifiers", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += types[i & 7].getModifiers();
            }
            return sum;
        });
        time("superclass", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(types[i & 7].getSuperclass() == Object.class);
            }
            return sum;
        });
        time("assignable", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(types[i & 7].isAssignableFrom(types[i >> 3 & 7])) + count(types[i & 7].isInstance(text));
            }
            return sum;
        });
        time("class-names", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += types[i & 7].getName().length() + types[i & 7].getSimpleName().length();
            }
            return sum;
        });
        time("class-kinds", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(types[i & 7].isEnum()) + count(types[i & 7].isRecord()) + count(types[i & 7].isHidden());
            }
            return sum;
        });
        time("class-nesting", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(types[i & 7].isAnonymousClass()) + count(types[i & 7].getEnclosingClass() == null);
            }
            return sum;
        });
        time("interfaces", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += types[i & 7].getInterfaces().length;
            }
            return sum;
        });
        Object[] arrays = {ints, words, bytes, doubles};
        time("array-length", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += Array.getLength(arrays[i & 3]);
            }
            return sum;
        });
        time("array-get", () -> {
            for (int i = 0; i < 400; i++) {
                escaped = Array.get(arrays[i & 3], i);
            }
            return 0;
        });
        time("array-new", () -> {
            for (int i = 0; i < 1000; i++) {
                escaped = Array.newInstance(types[i & 7], 3);
            }
            return 0;
        });
        ClassValue<String> labels = new ClassValue<>() {
            @Override
            protected String computeValue(Class<?> type) {
                return type.getName();
            }
        };
        time("class-value", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += labels.get(types[i & 7]).length();
            }
            return sum;
        });
        Class<?>[] interfaces = {IntUnaryOperator.class};
        InvocationHandler handler = (self, method, arguments) -> arguments[0];
        IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(null, interfaces, handler);
        time("proxy-call", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += proxy.applyAsInt(i);
            }
            return sum;
        });
        time("proxy-new", () -> {
            for (int i = 0; i < 100; i++) {
                escaped = Proxy.newProxyInstance(null, interfaces, handler);
            }
            return 0;
        });
        MethodHandle[] handles = {ADD, MethodHandles.permuteArguments(ADD, ADD.type(), 1, 1)};
        time("handle-constant", () -> {
            long sum = 0;
            for (int value : ints) {
                sum += (int) ADD.invokeExact(value, 1);
            }
            return sum;
        });
        time("handle-variable", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (int) handles[i & 1].invokeExact(i, 1);
            }
            return sum;
        });
        MethodHandle invoker = MethodHandles.exactInvoker(ADD.type());
        MethodHandle[] direct = {ADD, MethodHandles.lookup().findStatic(Math.class, "max", ADD.type())};
        time("handle-invoker", () -> {
            int sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum = (int) invoker.invokeExact(direct[i & 1], sum, i);
            }
            return sum;
        });
        time("handle-converting", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (long) handles[0].invoke((Object) i, 1);
            }
            return sum;
        });
        time("handle-with-arguments", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += (Integer) ADD.invokeWithArguments(i, 1);
            }
            return sum;
        });
        time("handle-bind", () -> {
            for (int i = 0; i < 20; i++) {
                escaped = MethodHandles.insertArguments(ADD, 0, i);
            }
            return 0;
        });
        time("handle-lookup", () -> count(MethodHandles.lookup().findStatic(Target.class, "add", ADD.type()) != null));
        time("var-handle-field", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (int) NUMBER.getAcquire(target);
            }
            return sum;
        });
        time("var-handle-array", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (int) ELEMENTS.getVolatile(ints, i);
            }
            return sum;
        });
        time("var-handle-view", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (long) WORDS.get(bytes, i);
            }
            return sum;
        });
        time("field-updater", () -> {
            for (int i = 0; i < 1000; i++) {
                STAMP.lazySet(target, i);
            }
            return 0;
        });
        time("privileged", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += AccessController.doPrivileged((PrivilegedAction<String>) () -> text).length();
            }
            return sum;
        });
        time("access-context", () -> {
            for (int i = 0; i < 10; i++) {
                escaped = AccessController.getContext();
            }
            return 0;
        });
        time("jni-call", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += increment(i);
            }
            return sum;
        });
        time("jni-field", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += readField(target);
            }
            return sum;
        });
        time("jni-call-back", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += callBack(target);
            }
            return sum;
        });
        time("jni-look-up", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += lookUp(target);
            }
            return sum;
        });
        time("jni-array", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += readArray(ints);
            }
            return sum;
        });
        time("jni-string", () -> {
            long sum = 0;
            for (String word : words) {
                sum += copyString(word).length();
            }
            return sum;
        });
        time("jni-long-string", () -> copyString(text).length());
        time("jni-global-reference", () -> {
            for (int i = 0; i < 100; i++) {
                escaped = keepGlobally(target);
            }
            return 0;
        });
    }
}
