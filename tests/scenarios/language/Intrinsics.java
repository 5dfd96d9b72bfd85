// The library methods that the compiler writes itself, over edge values. LibraryRoutines has those that are C routines.
// flags: -Xbatch -XX:CompileThreshold=100
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import sun.misc.Unsafe;

public class Intrinsics {
    static final List<Long> INTEGERS = List.of(5L, 0L, 1L, -1L, 127L, 128L, -128L, -129L, 0x7fffffffL, -0x80000000L,
            1L << 32, 0x123456789abcdefL, Long.MAX_VALUE, Long.MIN_VALUE);
    static final List<Double> FLOATS = List.of(0.3, 0.0, -0.0, 0.5, -0.5, 2.5, -3.5, 1.0, 4.9e-324, 0x1p52 - 0.5, 1e300,
            Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    static final List<Class<?>> CLASSES = Arrays.asList(String.class, Object.class, Comparable.class, Cloneable.class,
            Number.class, int.class, void.class, int[].class, Object[].class, Comparable[][].class, null);
    static final List<Object> OBJECTS = Arrays.asList(new String[] {"a", "b", "c"}, new Object[] {"d", 1, null},
            new int[] {1, 2, 3}, new long[] {4, 5, 6}, new byte[0], new String[1][1], "text", 7, null);
    static final List<Integer> INDEXES = List.of(1, 0, 2, 3, 4, -1, Integer.MIN_VALUE);
    static final Unsafe UNSAFE = (Unsafe) Check.outcome(() -> {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return field.get(null);
    });

    static class Sheep implements Cloneable {
        byte age = -3;
        volatile long tag;
        Object owner;

        @Override
        protected Sheep clone() throws CloneNotSupportedException {
            return (Sheep) super.clone();
        }
    }

    static final class Ram extends Sheep {
        final double horn;

        Ram(double horn) {
            this.horn = horn;
        }
    }

    interface Operation<A, B> {
        Object apply(A a, B b) throws Throwable;
    }

    static <A, B> int hashOfAll(List<A> firsts, List<B> seconds, Operation<A, B> operation) {
        int hash = 0;
        for (A a : firsts) {
            for (B b : seconds) {
                hash = 31 * hash + Arrays.deepHashCode(Check.all(Check.outcome(() -> operation.apply(a, b))));
            }
        }
        return hash;
    }

    /** The code is compiled for the first, ordinary values, and then again for all. */
    static <A, B> void check(String label, List<A> firsts, List<B> seconds, Operation<A, B> operation) {
        for (int i = 0; i < 300; i++) Check.outcome(() -> operation.apply(firsts.get(0), seconds.get(0)));
        Check.hot(label, 600 / (firsts.size() * seconds.size()) + 2, () -> hashOfAll(firsts, seconds, operation));
    }

    static void numbers() {
        check("ints", INTEGERS, INTEGERS, (first, second) -> {
            int a = first.intValue();
            int b = second.intValue();
            return new int[] {Math.abs(a), Math.min(a, b), Math.max(a, b), Math.min(a, 3), Integer.bitCount(a),
                Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a), Integer.reverseBytes(a)};
        });
        check("longs", INTEGERS, INTEGERS, (a, b) -> new long[] {Math.abs(a), Math.min(a, b), Math.max(a, b),
            Math.multiplyHigh(a, b), Math.multiplyHigh(a, -3), Long.bitCount(a), Long.numberOfLeadingZeros(a),
            Long.numberOfTrailingZeros(a), Long.reverseBytes(a)});
        check("multiplyExact", INTEGERS, INTEGERS, (a, b) -> Math.multiplyExact(a.longValue(), b.longValue()));
        check("square", FLOATS, FLOATS, (a, b) -> new double[] {Math.pow(a, 2), StrictMath.pow(a, 2), StrictMath.pow(a, b)});
        check("root", FLOATS, FLOATS, (a, b) -> new double[] {Math.pow(a, 0.5)});
        check("bits", INTEGERS, FLOATS, (a, b) -> Check.all(Float.intBitsToFloat(a.intValue()), Double.longBitsToDouble(a),
                Float.floatToRawIntBits(b.floatValue()), Double.doubleToRawLongBits(b)));
        check("floats", FLOATS, FLOATS, (a, b) -> new double[] {Math.sqrt(a), StrictMath.sqrt(a), Math.abs(a),
            Math.abs(a.floatValue()), Math.rint(a), Math.floor(a), Math.ceil(a), Math.fma(a, b, -0.15),
            Math.fma(a.floatValue(), 0.1f, b.floatValue())});
        check("strict", FLOATS, FLOATS, (a, b) -> new double[] {StrictMath.atan2(a, b), StrictMath.sin(a),
            StrictMath.cos(a), StrictMath.tan(a), StrictMath.asin(a), StrictMath.acos(a), StrictMath.atan(a),
            StrictMath.log(a), StrictMath.log10(a), StrictMath.log1p(a), StrictMath.expm1(a), StrictMath.sinh(a),
            StrictMath.cosh(a), StrictMath.tanh(a)});
        check("int index", INTEGERS, INTEGERS, (a, b) -> Objects.checkIndex(a.intValue(), b.intValue() + 1));
        check("long index", INTEGERS, INTEGERS, (a, b) -> Objects.checkIndex(a, b + 1));
        // The boxes exist only once the rare path is taken, and must then be the shared ones.
        check("boxes", INTEGERS, INTEGERS, (a, b) -> {
            Integer narrow = a.intValue();
            Long wide = a.longValue();
            if (b == 5) return narrow + wide;
            return Check.all(narrow, wide, narrow == Integer.valueOf(a.intValue()), wide == Long.valueOf(a));
        });
    }

    static void objects() {
        check("isInstance", CLASSES, OBJECTS, Class::isInstance);
        check("cast", CLASSES, OBJECTS, (type, object) -> type.cast(object) == object);
        check("isAssignableFrom", CLASSES, CLASSES, (a, b) -> Check.all(a.isAssignableFrom(b),
                Object.class.isAssignableFrom(b), Comparable.class.isAssignableFrom(b), a.isAssignableFrom(int.class)));
        check("kinds", CLASSES, OBJECTS, (type, object) -> Check.all(type.isArray(), type.isInterface(),
                type.isPrimitive(), object.getClass() == type, object.getClass().isArray()));
        Runnable hidden = () -> {};
        List<Class<?>> nested = Arrays.asList(Ram.class, Operation.class, Ram[].class, hidden.getClass(), Thread.State.class);
        for (List<Class<?>> types : List.of(CLASSES, nested)) {
            check("reflected", types, INDEXES, (type, unused) -> Check.all(type.getModifiers(), type.isHidden(),
                    String.valueOf(type.getSuperclass()), Ram.class.getModifiers(), Comparable.class.getSuperclass(),
                    Object.class.getSuperclass(), Ram.class.getSuperclass().getName()));
        }
        check("clone instance", INTEGERS, OBJECTS, (tag, owner) -> {
            Sheep sheep = tag < 0 ? new Ram(tag) : new Sheep();
            sheep.tag = tag;
            sheep.owner = owner;
            Sheep copy = sheep.clone();
            sheep.age++;
            return Check.all(copy.age, copy.tag, copy.owner == owner, copy instanceof Ram ram ? ram.horn : null);
        });
        check("identity", OBJECTS, OBJECTS, (a, b) -> {
            Object fresh = new Object();
            return Check.all(System.identityHashCode(a) == 0, System.identityHashCode(a) == a.hashCode(),
                    fresh.hashCode() == System.identityHashCode(fresh), new WeakReference<>(a).refersTo(b),
                    new PhantomReference<>(a, null).refersTo(b));
        });
        check("context", INDEXES, INDEXES, (a, b) -> Check.all(Thread.currentThread().getName(),
                MethodHandles.lookup().lookupClass().getName(), System.nanoTime() - System.nanoTime() <= 0,
                System.currentTimeMillis() > 1_000_000_000_000L));
        check("allocateInstance", CLASSES.subList(1, 8), INDEXES, (type, unused) -> Check.all(
                UNSAFE.allocateInstance(Integer.class), UNSAFE.allocateInstance(type).getClass().getName()));
        MethodHandle same = MethodHandles.identity(double.class);
        MethodHandle ifFinite = (MethodHandle) Check.outcome(() -> MethodHandles.guardWithTest(
                MethodHandles.lookup().findStatic(Double.class, "isFinite", same.type().changeReturnType(boolean.class)),
                same, MethodHandles.empty(same.type())));
        check("guardWithTest", FLOATS, FLOATS, (a, b) -> (double) ifFinite.invokeExact(a * b));
    }

    static void arrays() {
        check("newInstance", CLASSES, INDEXES, (type, length) -> Check.all(Array.newInstance(char.class, length),
                Array.newInstance(type, length).getClass().getName()));
        check("clone", OBJECTS, INDEXES, (array, unused) -> array instanceof Object[] objects
                ? Check.all(objects.clone(), objects.clone().getClass().getName()) : ((long[]) array).clone());
        check("arraycopy types", OBJECTS, OBJECTS, (from, like) -> {
            Object to = like instanceof String[] ? new String[3] : like instanceof Object[] ? new Object[3]
                    : like instanceof int[] ? new int[3] : like instanceof long[] ? null : like;
            return Check.all(Check.attempt(() -> System.arraycopy(from, 0, to, 1, 2)), to);
        });
        check("fill objects", OBJECTS, INDEXES, (value, index) -> {
            Object[] objects = new Object[6];
            Object[] strings = new String[3];
            return Check.all(Check.attempt(() -> Arrays.fill(objects, index, 5, value)), objects,
                    Check.attempt(() -> Arrays.fill(strings, value)), strings);
        });
        check("arraycopy ranges", INDEXES, INDEXES, (index, length) -> {
            short[] values = {1, 2, 3, 4, 5};
            System.arraycopy(values, index, values, 2, length);
            System.arraycopy(values, 1, values, index, length);
            return values;
        });
        check("few elements", INDEXES, INDEXES, (from, to) -> {
            byte[] bytes = {1, -2, 3, 4, 5, 6};
            Object[] objects = new Object[5];
            System.arraycopy(bytes, from, bytes, to, 3);
            System.arraycopy(new String[] {"a", "b", "c"}, to, objects, from, 2);
            return Check.all(bytes, objects, new float[] {from, to}.clone(), Thread.State.values()[to].name());
        });
        check("no elements", INDEXES, OBJECTS, (index, array) -> Check.attempt(
                () -> System.arraycopy(array instanceof int[] ints ? ints : null, index, new int[2], index, 0)));
        check("getLength", OBJECTS, INDEXES, (array, unused) -> Array.getLength(array));
        check("raw bytes", INDEXES, INTEGERS, (index, value) -> {
            byte[] bytes = new byte[8];
            int before = bytes[3];
            ByteBuffer.wrap(bytes).putInt(index, value.intValue());
            return before + bytes[3];
        });
        check("chars", INDEXES, INTEGERS, (index, value) -> {
            StringBuilder text = new StringBuilder("\u20ac\uffffab");
            text.setCharAt(index, (char) value.longValue());
            return text.toString() + text.charAt(3 - index);
        });
    }

    /** Each access mode is a method of the library's Unsafe. */
    static void accesses(Class<?> arrayType) {
        VarHandle handle = MethodHandles.arrayElementVarHandle(arrayType);
        MethodHandle convert = MethodHandles.explicitCastArguments(MethodHandles.identity(long.class),
                MethodType.methodType(handle.varType().isPrimitive() ? handle.varType() : long.class, long.class));
        List<Object> values = INTEGERS.stream().map(value -> Check.outcome(() -> convert.invoke(value))).toList();
        List<Integer> picks = IntStream.range(0, values.size()).boxed().toList();
        Object array = Array.newInstance(arrayType.getComponentType(), 3);
        for (String name : List.of("get", "set", "getVolatile", "setVolatile", "setRelease", "setOpaque", "compareAndSet",
                "compareAndExchange", "getAndSet", "getAndAdd")) {
            MethodHandle mode = handle.toMethodHandle(VarHandle.AccessMode.valueFromMethodName(name));
            int count = mode.type().parameterCount();
            MethodHandle spread = mode.asType(mode.type().generic()).asSpreader(Object[].class, count);
            check(arrayType.getSimpleName() + " " + name, picks, List.of(0, 3), (a, b) -> {
                handle.set(array, 1, values.get(b));
                Object[] arguments = Arrays.copyOf(Check.all(array, 1, values.get(a), values.get(a / 2)), count);
                return Check.all(spread.invoke(arguments), array);
            });
        }
    }

    public static void main(String[] args) {
        numbers();
        objects();
        arrays();
        for (Class<?> type : List.of(boolean[].class, byte[].class, char[].class, short[].class, int[].class,
                long[].class, float[].class, double[].class, Object[].class)) {
            accesses(type);
        }
        for (Class<?> type : List.of(char[].class, short[].class, int[].class, long[].class)) {
            VarHandle view = MethodHandles.byteArrayViewVarHandle(type, ByteOrder.BIG_ENDIAN);
            check(type.getSimpleName() + " in bytes", INDEXES, INTEGERS, (index, value) -> {
                byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
                view.set(bytes, index, view.get(bytes, value.intValue() & 3));
                return bytes;
            });
        }
        check("plain", INTEGERS, FLOATS, (integer, floating) -> {
            byte[] bytes = new byte[24];
            Object[] objects = new Object[1];
            long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
            UNSAFE.putDouble(bytes, base, floating);
            UNSAFE.putFloat(bytes, base + 8, floating.floatValue());
            UNSAFE.putChar(bytes, base + 12, (char) integer.intValue());
            UNSAFE.putShort(bytes, base + 14, integer.shortValue());
            UNSAFE.putBoolean(bytes, base + 16, integer < 0);
            UNSAFE.putObject(objects, Unsafe.ARRAY_OBJECT_BASE_OFFSET, integer);
            return Check.all(bytes, UNSAFE.getDouble(bytes, base + 8), UNSAFE.getFloat(bytes, base + 4),
                    UNSAFE.getChar(bytes, base + 14), UNSAFE.getShort(bytes, base + 12),
                    UNSAFE.getBoolean(bytes, base + 16), UNSAFE.getObject(objects, Unsafe.ARRAY_OBJECT_BASE_OFFSET));
        });
        check("fences", INDEXES, INDEXES, (a, b) -> {
            int[] cell = {a};
            VarHandle.acquireFence();
            cell[0] += b;
            Thread.onSpinWait();
            VarHandle.releaseFence();
            VarHandle.fullFence();
            return cell;
        });
    }
}
