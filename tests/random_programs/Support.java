import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** What all generated programs share, and the driver that runs those named as its arguments. */
public class Support {
    static final int[] INTS = {0, 1, -1, 7, 31, 32, 64, -128, 255, 65535, -32768, 0x7fffffff, 0x7ffffffe, 0x80000000};
    static final long[] LONGS = {0, 1, -1, 63, 1L << 31, -1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {
        0, -0.0, 0.5, -1.5, 2.5, 1e10, -1e19, 0x1p31, 0x1p63, 4.9e-324, Double.MAX_VALUE, 0.0 / 0, 1.0 / 0, -1.0 / 0
    };
    static final String[] TEXTS = {"a", "siphon", "siphoN", "caf\u00e9", "\u20acuro", "the quick brown fox jumps over it"};
    static final VarHandle INT_ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle LONG_ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);
    static final VarHandle INT_IN_BYTES = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    /** Grows while a program runs, so that what was never seen turns up after its code is compiled. */
    static int phase;
    /** Grows by ones in one phase, so that the first index out of bounds is only just so. */
    static int drift;
    static long checksum;
    private static long state;

    static class Cell {
        boolean z;
        byte b;
        char c;
        short s;
        int i;
        long l;
        float f;
        double d;
        Cell next;

        Cell(int i, long l) {
            this.i = i;
            this.l = l;
        }

        Cell(double d, Cell next) {
            this.d = d;
            this.next = next;
        }

        synchronized int add(int amount) {
            return i += amount;
        }

        synchronized int divide(int divisor) {
            return i /= divisor;
        }
    }

    static class Failure extends RuntimeException {
        final int code;

        Failure(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    static int nextInt() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        int bits = (int) (state >>> 33);
        return phase > 1 && bits % 3 == 0 ? INTS[bits / 3 % INTS.length] : bits % 23 + 1;
    }

    static long nextLong() {
        int small = nextInt();
        return phase > 1 && small % 2 == 0 ? LONGS[(small >>> 1) % LONGS.length] : small % 3 == 0 ? state : small;
    }

    static double nextDouble() {
        int small = nextInt();
        return phase > 1 && small % 2 == 0 ? DOUBLES[(small >>> 1) % DOUBLES.length] : small * 0.37;
    }

    static int nextLength() {
        return phase > 2 ? nextInt() & 31 : 24 + 25 * phase;
    }

    /** Fails from the start, so that its callers are compiled with exception edges. */
    static void mayFail(int value) {
        if ((checksum + value) % 5 == 0) throw new Failure(value);
    }

    static void note(long value) {
        checksum = (checksum ^ checksum >>> 29) * 0x9E3779B97F4A7C15L + value;
    }

    /** The bits of a NaN may differ between correct VMs. */
    static void note(double value) {
        note(Double.doubleToLongBits(value));
    }

    static void note(boolean value) {
        note(value ? 1 : 2);
    }

    static void note(String text) {
        note(text == null ? 0 : text.hashCode());
    }

    static void note(Cell cell) {
        for (int depth = 0; cell != null && depth < 2; cell = cell.next, depth++) {
            note(cell.z);
            note(cell.b + 3 * cell.c + 5 * cell.s + 7L * cell.i + 11 * cell.l);
            note(cell.f);
            note(cell.d);
            note(Thread.holdsLock(cell));
        }
    }

    static void note(Throwable thrown) {
        note(thrown.getClass().getName());
        if (thrown instanceof Failure failure) note(failure.code);
        if (thrown instanceof ArrayIndexOutOfBoundsException) note(thrown.getMessage());
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            StringBuilder line = new StringBuilder(name);
            Runnable round = (Runnable) Class.forName(name).getDeclaredConstructor().newInstance();
            state = checksum = 0;
            for (phase = 0; phase < 5; phase++) {
                for (int i = 0; i < 80; i++) {
                    drift = phase == 1 ? i / 8 : 0;
                    round.run();
                }
                line.append(' ').append(Long.toHexString(checksum));
            }
            System.out.println(line);
        }
    }
}
