import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Indirect access to memory and members: access modes, Unsafe, combined handles, references and introspection. */
final class AccessCases extends Sweep {
    static final class Slots {
        static long shared;
        byte tiny;
        short small;
        int number;
        double real;
        Object reference;
    }

    static final VarHandle SHARED;
    static final VarHandle TINY;
    static final VarHandle SMALL;
    static final VarHandle NUMBER;
    static final VarHandle REAL;
    static final VarHandle REFERENCE;
    static final VarHandle STRINGS = MethodHandles.arrayElementVarHandle(String[].class);
    static final VarHandle VIEW = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final MethodHandle GUARDED;

    // Unsafe is called through constant handles, because javac's warning about naming it cannot be suppressed.
    static final MethodHandle GET_LONG = unsafe("getLong", Object.class, long.class);
    static final MethodHandle PUT_LONG = unsafe("putLong", Object.class, long.class, long.class);
    static final MethodHandle BASE_OFFSET = unsafe("arrayBaseOffset", Class.class);
    static final MethodHandle ALLOCATE_INSTANCE = unsafe("allocateInstance", Class.class);
    static final MethodHandle ALLOCATE_MEMORY = unsafe("allocateMemory", long.class);
    static final MethodHandle SET_MEMORY = unsafe("setMemory", long.class, long.class, byte.class);
    static final MethodHandle FREE_MEMORY = unsafe("freeMemory", long.class);

    static {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        try {
            SHARED = lookup.findStaticVarHandle(Slots.class, "shared", long.class);
            TINY = lookup.findVarHandle(Slots.class, "tiny", byte.class);
            SMALL = lookup.findVarHandle(Slots.class, "small", short.class);
            NUMBER = lookup.findVarHandle(Slots.class, "number", int.class);
            REAL = lookup.findVarHandle(Slots.class, "real", double.class);
            REFERENCE = lookup.findVarHandle(Slots.class, "reference", Object.class);
            MethodHandle length = lookup.findVirtual(String.class, "length", MethodType.methodType(int.class));
            MethodHandle guarded = MethodHandles.guardWithTest(
                    lookup.findVirtual(String.class, "isEmpty", MethodType.methodType(boolean.class)),
                    lookup.findVirtual(String.class, "hashCode", MethodType.methodType(int.class)), length);
            MethodHandle handler = MethodHandles.empty(MethodType.methodType(int.class, RuntimeException.class));
            GUARDED = MethodHandles.catchException(guarded, RuntimeException.class, handler);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static MethodHandle unsafe(String name, Class<?>... parameters) {
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return MethodHandles.lookup().unreflect(type.getMethod(name, parameters)).bindTo(instance.get(null));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    void cases() throws Throwable {
        Slots slots = new Slots();
        time("narrow-atomics", () -> {
            slots.tiny = 0;
            slots.small = 0;
            long sum = 0;
            for (int i = 0; i < 300; i++) {
                sum += (byte) TINY.getAndAdd(slots, (byte) 1);
                sum += count(SMALL.compareAndSet(slots, (short) i, (short) (i + 1)));
            }
            return sum;
        });
        time("bitwise-atomics", () -> {
            slots.number = 0;
            long sum = 0;
            for (int i = 0; i < 300; i++) {
                sum += (int) NUMBER.getAndBitwiseOr(slots, i) + (int) NUMBER.getAndBitwiseXorRelease(slots, ints[i]);
            }
            return sum;
        });
        time("double-atomics", () -> {
            slots.real = 0;
            for (int i = 0; i < 400; i++) {
                REAL.getAndAdd(slots, doubles[i]);
            }
            return Math.round(slots.real);
        });
        time("exchange-references", () -> {
            slots.reference = text;
            long sum = 0;
            for (String word : words) {
                sum += ((String) REFERENCE.getAndSet(slots, word)).length();
                sum += count(REFERENCE.compareAndExchange(slots, word, text) == word);
            }
            return sum;
        });
        String[] published = new String[400];
        time("release-and-opaque", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                STRINGS.setRelease(published, i, words[i]);
                SHARED.setOpaque((long) i);
                sum += ((String) STRINGS.getAcquire(published, i)).length() + (long) SHARED.getOpaque();
            }
            return sum;
        });
        time("fences", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                slots.number = i;
                VarHandle.storeStoreFence();
                VarHandle.fullFence();
                sum += slots.number;
                VarHandle.acquireFence();
            }
            return sum;
        });
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        time("buffer-view-handle", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += (int) VIEW.get(direct, 4 * i);
            }
            return sum;
        });
        VarHandle[] variable = {NUMBER};
        time("var-handle-variable", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                variable[0].set(slots, i);
                sum += (int) variable[0].getVolatile(slots);
            }
            return sum;
        });
        time("handle-guarded", () -> {
            long sum = 0;
            for (String word : words) {
                sum += (int) GUARDED.invokeExact(word);
            }
            return sum;
        });
        long base = (int) BASE_OFFSET.invokeExact(byte[].class);
        byte[] copy = new byte[8000];
        time("unsafe-array", () -> {
            for (long offset = base; offset < base + copy.length; offset += 8) {
                PUT_LONG.invokeExact((Object) copy, offset, ~(long) GET_LONG.invokeExact((Object) bytes, offset));
            }
            return copy[99];
        });
        time("unsafe-memory", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                long address = (long) ALLOCATE_MEMORY.invokeExact(256L);
                SET_MEMORY.invokeExact(address, 256L, (byte) i);
                sum += (long) GET_LONG.invokeExact((Object) null, address + 64);
                FREE_MEMORY.invokeExact(address);
            }
            return sum;
        });
        Class<?>[] types = {Slots.class, Object.class};
        time("unsafe-instances", () -> {
            for (int i = 0; i < 400; i++) {
                escaped = (Object) ALLOCATE_INSTANCE.invokeExact(types[i & 1]);
            }
            return 0;
        });
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> weak = new WeakReference<>(text);
        Reference<Object> phantom = new PhantomReference<>(text, queue);
        time("refers-to", () -> {
            long sum = 0;
            for (String word : words) {
                sum += count(weak.refersTo(text)) + count(phantom.refersTo(word));
                Reference.reachabilityFence(word);
            }
            return sum;
        });
        time("reference-queue", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(new WeakReference<>(words[i], queue).enqueue()) + count(queue.poll() != null);
            }
            return sum;
        });
        Class<?>[] kinds = {String.class, int[].class, Runnable.class, int.class};
        Object[] values = {text, ints, Thread.currentThread(), null};
        time("class-casts", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                Class<?> kind = kinds[i & 3];
                sum += count(kind.cast(values[i & 3]) != null) + count(kind.isArray()) + count(kind.isInterface())
                        + count(kind.isPrimitive()) + count(kind.getComponentType() == null);
            }
            return sum;
        });
        time("declared-fields", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                for (Field field : Slots.class.getDeclaredFields()) {
                    sum += count(field.trySetAccessible()) + field.getModifiers();
                }
            }
            return sum;
        });
        Method annotated = String.class.getMethod("getBytes", int.class, int.class, byte[].class, int.class);
        time("annotation-values", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += annotated.getAnnotation(Deprecated.class).since().length() + annotated.getParameters().length;
            }
            return sum;
        });
        Class<?>[] parameters = {String.class, int.class, long[].class, Object.class};
        time("method-types", () -> {
            long sum = 0;
            for (int i = 0; i < 40; i++) {
                sum += MethodType.methodType(void.class, Arrays.copyOf(parameters, i & 3)).wrap().parameterCount();
            }
            return sum;
        });
    }
}
