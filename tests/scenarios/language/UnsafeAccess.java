// sun.misc.Unsafe on fields, statics, arrays and raw memory, and a mapping whose file is truncated.
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import sun.misc.Unsafe;

public class UnsafeAccess {
    static final Unsafe UNSAFE = findUnsafe();

    static String shared = "static";
    byte small = -1;
    char letter = '\ufffe';
    double real = 1;
    Object link;

    static class Lazy {
        static boolean constructed;
        int value = 5;

        static {
            System.out.println("Lazy is initialised");
        }

        Lazy() {
            constructed = true;
        }
    }

    static Unsafe findUnsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long offset(String name) throws NoSuchFieldException {
        return UNSAFE.objectFieldOffset(UnsafeAccess.class.getDeclaredField(name));
    }

    static long sum(ByteBuffer buffer) {
        buffer.putShort(16, (short) 3);
        return buffer.get(16) + buffer.getLong(16);
    }

    static byte[] copy(ByteBuffer buffer) {
        byte[] bytes = new byte[8];
        buffer.get(16, bytes);
        return bytes;
    }

    static void truncatedMapping() throws IOException {
        Path file = Files.createTempFile("mapping", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer mapping = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            Check.hot("mapped", () -> sum(mapping));
            Check.hot("copied", () -> copy(mapping));
            channel.truncate(0);
            // HotSpot throws a little later, by the next native call at the latest.
            Check.print("read past the end", Check.attempt(() -> {
                mapping.getInt(8192);
                Thread.sleep(1);
            }));
            Check.print("in hot code", Check.attempt(() -> {
                sum(mapping);
                Thread.sleep(1);
            }));
            Check.print("hot copy", Check.attempt(() -> {
                copy(mapping);
                Thread.sleep(1);
            }));
            Check.print("copy past the end", Check.attempt(() -> {
                mapping.get(new byte[4096]);
                Thread.sleep(1);
            }));
        }
    }

    public static void main(String[] args) throws Throwable {
        long small = offset("small");
        long letter = offset("letter");
        long real = offset("real");
        long link = offset("link");
        Check.hot("fields", () -> {
            UnsafeAccess o = new UnsafeAccess();
            UNSAFE.putDoubleVolatile(o, real, -2.5);
            return Check.all(UNSAFE.getByte(o, small), (int) UNSAFE.getCharVolatile(o, letter), o.real, UNSAFE.getLong(o, real),
                    UNSAFE.compareAndSwapObject(o, link, null, "new"), UNSAFE.getAndSetObject(o, link, null));
        });
        Field shared = UnsafeAccess.class.getDeclaredField("shared");
        Check.print("static", UNSAFE.getObject(UNSAFE.staticFieldBase(shared), UNSAFE.staticFieldOffset(shared)));
        Check.once("static as instance", () -> UNSAFE.objectFieldOffset(shared));

        UnsafeAccess old = new UnsafeAccess();
        System.gc();
        UNSAFE.compareAndSwapObject(old, link, null, new StringBuilder("young"));
        for (int i = 0; i < 2000; i++) {
            UnsafeAccess.shared = new String(new char[20_000]);
        }
        Check.print("stored in an old object", old.link);

        Check.hot("arrays", () -> {
            byte[] bytes = new byte[12];
            UNSAFE.setMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 12, (byte) 1);
            UNSAFE.putLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L, 0x0203040506070809L);
            String[] words = {"a", "b"};
            return Check.all(bytes, UNSAFE.getObject(words, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET + Unsafe.ARRAY_OBJECT_INDEX_SCALE));
        });

        long first = UNSAFE.allocateMemory(8);
        UNSAFE.putFloat(first + 4, 1.5f);
        long address = UNSAFE.reallocateMemory(first, 1 << 20);
        Check.hot("raw memory", () -> {
            int[] copy = new int[2];
            UNSAFE.putInt(address, 1);
            UNSAFE.getAndAddInt(null, address, 2);
            UNSAFE.copyMemory(null, address, copy, Unsafe.ARRAY_INT_BASE_OFFSET, 8);
            return copy;
        });
        UNSAFE.freeMemory(address);
        Check.once("too much memory", () -> UNSAFE.allocateMemory(1L << 60));

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asLongBuffer().put(new long[] {1, 2, 3, 4, 5, 6, 7, 0x0102030405060708L});
        short[] shorts = new short[32];
        swapped.asShortBuffer().get(shorts);
        Check.print("swapped", shorts);

        Check.once("allocated", () -> Check.all(((Lazy) UNSAFE.allocateInstance(Lazy.class)).value, Lazy.constructed));
        for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int[].class, int.class, Class.class}) {
            Check.once("allocate " + type, () -> UNSAFE.allocateInstance(type));
        }
        Check.print("checked exception", Check.attempt(() -> UNSAFE.throwException(new IOException())));
        truncatedMapping();
    }
}
