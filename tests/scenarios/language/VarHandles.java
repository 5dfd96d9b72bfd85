// Every family of var-handle access modes, on fields, statics, arrays and views, and the ways they refuse.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

public class VarHandles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final VarHandle COUNT = field("count", long.class);
    static final VarHandle FLAG = field("flag", boolean.class);
    static final VarHandle LETTER = field("letter", char.class);
    static final VarHandle RATIO = field("ratio", float.class);
    static final VarHandle TEXT = field("text", String.class);
    static final VarHandle FIXED = field("fixed", int.class);

    long count;
    boolean flag;
    char letter;
    float ratio;
    String text;
    final int fixed = Integer.parseInt("7");

    static class Lazy {
        static int value = 41;
    }

    static VarHandle field(String name, Class<?> type) {
        try {
            return LOOKUP.findVarHandle(VarHandles.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        Check.hot("long", () -> {
            VarHandles h = new VarHandles();
            COUNT.setRelease(h, 1L << 40);
            return Check.all((long) COUNT.getAndAdd(h, -1L), (long) COUNT.getAndBitwiseAnd(h, 0xF0F0F0F0F0L),
                    (long) COUNT.compareAndExchange(h, 0L, 1L), (long) COUNT.getOpaque(h));
        });
        Check.hot("narrow", () -> {
            VarHandles h = new VarHandles();
            return Check.all(FLAG.compareAndSet(h, false, true), (boolean) FLAG.getAndBitwiseXor(h, true), h.flag,
                    (int) LETTER.getAndAdd(h, '\uffff'), (int) LETTER.getAcquire(h), h.count);
        });
        Check.hot("float", () -> {
            VarHandles h = new VarHandles();
            RATIO.setVolatile(h, Float.NaN);
            return Check.all(RATIO.compareAndSet(h, Float.NaN, 1.5f), (float) RATIO.getAndAdd(h, 1f), h.ratio);
        });
        Check.hot("reference", () -> {
            VarHandles h = new VarHandles();
            return Check.all(TEXT.compareAndSet(h, null, "a"), TEXT.compareAndSet(h, new String("a"), "b"),
                    TEXT.getAndSet(h, "c"), TEXT.compareAndExchange(h, "c", null), h.text);
        });

        VarHandle lazy = LOOKUP.findStaticVarHandle(Lazy.class, "value", int.class);
        Check.once("static", () -> Check.all(lazy.getAndAdd(1), Lazy.value));
        VarHandle shorts = MethodHandles.arrayElementVarHandle(short[].class);
        Check.hot("array", () -> {
            short[] values = {1, -2, 3};
            return Check.all(shorts.getAndAdd(values, 1, (short) -32767), values);
        });
        VarHandle longs = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        ByteBuffer direct = ByteBuffer.allocateDirect(32).alignedSlice(8);
        Check.hot("direct buffer", () -> {
            longs.set(direct, 8, 0x0102030405060708L);
            return Check.all(longs.compareAndSet(direct, 8, 0x0102030405060708L, 0xFFL), direct.get(15));
        });

        Check.once("final", () -> Check.all(FIXED.get(new VarHandles()), Check.attempt(() -> FIXED.set(new VarHandles(), 1))));
        Check.hot("null holder", 2000, () -> (long) COUNT.get((VarHandles) null));
        Check.hot("null handle", 2000, () -> ((VarHandle) null).get());
        Check.once("wrong holder", () -> COUNT.get("text"));
        Check.once("wrong type", () -> (int) COUNT.get(new VarHandles()));
        Check.once("exact", () -> COUNT.withInvokeExactBehavior().get(new VarHandles()));
        Check.once("misaligned", () -> longs.getVolatile(direct, 1));
        Check.once("array store", () -> Check.attempt(
                () -> MethodHandles.arrayElementVarHandle(Object[].class).set(new String[1], 0, 1)));

        MethodHandle add = COUNT.toMethodHandle(VarHandle.AccessMode.GET_AND_ADD);
        MethodHandle get = LOOKUP.findVirtual(VarHandle.class, "get", methodType(long.class, VarHandles.class));
        VarHandles shared = new VarHandles();
        Thread other = Check.start(() -> {
            for (int i = 0; i < 20_000; i++) {
                add.invoke(shared, 1L);
            }
        });
        for (int i = 0; i < 20_000; i++) {
            COUNT.getAndAdd(shared, 1L);
        }
        other.join();
        Check.print("contended", (long) get.invokeExact(COUNT, shared));
    }
}
