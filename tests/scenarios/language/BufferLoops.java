// Loops over buffers that the compiler does several iterations at a time: remainders, overlaps and a lost mapping.
// flags: -Xbatch
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import sun.misc.Unsafe;

public class BufferLoops {
    static final int SIZE = 640;

    /** Works on `count` elements; `to` may overlap `from` at any byte. */
    interface Loop {
        long run(ByteBuffer from, ByteBuffer to, int count);
    }

    /** A failure leaves the library's checks in all later code, so these wait. */
    static final List<Runnable> lastChecks = new ArrayList<>();
    static long total;

    static long hash(ByteBuffer buffer) {
        long hash = 0;
        for (int i = 0; i < SIZE; i += 8) hash = 31 * hash + buffer.getLong(i);
        return hash;
    }

    static ByteBuffer part(ByteBuffer whole, int start) {
        return whole.slice(start, SIZE - start).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void check(String label, ByteBuffer whole, Loop loop) {
        long hash = 0;
        for (int i = 0; i < SIZE; i++) whole.put(i, (byte) (i * i + 7));
        for (int shift = 0; shift < 150; shift++) {
            for (int count = shift % 5; count < 60; count += 5) {
                ByteBuffer to = part(whole, shift);
                hash = 31 * hash + loop.run(part(whole, 8), to, count) + to.position() + hash(whole);
                whole.putLong(8 + count, hash);
            }
        }
        Check.print(label, hash);
        lastChecks.add(() -> {
            Check.print(label + " past the end", Check.attempt(() -> loop.run(whole, part(whole, SIZE - 50), 59)));
            Check.print(label + " up to there", hash(whole));
        });
    }

    static void checkAll(ByteBuffer heap, ByteBuffer direct) {
        check("bytes", direct, (from, to, count) -> {
            for (int i = 0; i < count; i++) to.put(i, (byte) (from.get(i) ^ i));
            return 0;
        });
        check("chars by their offsets", heap, (from, to, count) -> {
            int sum = 0;
            for (int i = 0; i < 2 * count; i += 2) {
                to.putChar(i, (char) (from.getChar(i + 2) + 3));
                sum += from.getChar(i);
            }
            return sum;
        });
        check("ints", direct, (from, to, count) -> {
            for (int i = 1; i <= count; i++) to.putInt(4 * i, from.getInt(4 * i - 4) * 3 + i);
            return 0;
        });
        check("longs", heap, (from, to, count) -> {
            for (int i = 0; i < 8 * count; i += 8) to.putLong(i, from.getLong(i) + to.getLong(i));
            return 0;
        });
        check("two sizes", direct, (from, to, count) -> {
            for (int i = 0; i < count; i++) to.putInt(4 * i, from.getShort(2 * i));
            return 0;
        });
        check("relative puts", heap, (from, to, count) -> {
            for (to.limit(2 * count); to.hasRemaining(); ) to.putShort((short) count);
            return 0;
        });
        check("positions beside a counter", direct, (from, to, count) -> {
            for (int i = 0; i < count; i++) to.putInt(from.getInt() + i);
            return from.position();
        });
        check("a view's position", direct, (from, to, count) -> {
            var view = to.asFloatBuffer();
            for (int i = count; i > 0; i--) view.put(i);
            return view.position();
        });
        check("a sum in a field", direct, (from, to, count) -> {
            for (int i = 0; i < count; i++) total += to.getInt(4 * i) & from.get(i);
            return total;
        });
    }

    static int sum(ByteBuffer buffer) {
        int sum = 0;
        for (int i = 0; i < buffer.limit(); i += 4) sum += buffer.getInt(i);
        return sum;
    }

    static void truncatedMapping() throws IOException {
        try (FileChannel channel = FileChannel.open(Files.createTempFile("mapping", null), StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer mapping = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4096).order(ByteOrder.LITTLE_ENDIAN);
            Check.hot("mapped", 600, () -> sum(mapping.putInt(40, 9)));
            channel.truncate(0);
            Check.print("past the end of the file", Check.attempt(() -> {
                sum(mapping);
                Thread.sleep(1);
            }));
        }
    }

    static void fill(Unsafe unsafe, long middle, int first, byte value) {
        for (int i = 0; i < 1000; i++) unsafe.putByte(middle + (first + i), value);
    }

    /** Only the pages that are written take memory. */
    static void wrappingOffset() throws ReflectiveOperationException {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long start = unsafe.allocateMemory((1L << 32) + 4096);
        for (int i = 0; i < 2000; i++) fill(unsafe, start, i, (byte) 1);
        fill(unsafe, start + (1L << 31), Integer.MAX_VALUE - 99, (byte) 7);
        Check.print("an offset that wraps", unsafe.getByte(start + 899) + " " + unsafe.getByte(start + 900));
        unsafe.freeMemory(start);
    }

    public static void main(String[] args) throws Exception {
        wrappingOffset();
        truncatedMapping();
        checkAll(ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN),
                ByteBuffer.allocateDirect(SIZE).order(ByteOrder.LITTLE_ENDIAN));
        lastChecks.forEach(Runnable::run);
    }
}
