import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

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

    /** A constant to the compiler that differs from run to run, and the same value where it is none. */
    static final int RUN = (int) System.nanoTime();
    static int sameAsRun = RUN;

    static final int PHASES = 5;
    static final int ROUNDS_IN_PHASE = 40;

    // What programs read and write. Each round starts with new values, and ends by noting them.
    static boolean booleanField;
    static int intField;
    static long longField;
    static float floatField;
    static double doubleField;
    static boolean[] booleansField;
    static byte[] bytesField;
    static char[] charsField;
    static short[] shortsField;
    static int[] intsField;
    static long[] longsField;
    static float[] floatsField;
    static double[] doublesField;
    static Cell cellField;
    static Object objectField;
    static Object[] objectsField;
    static String textField;
    static Integer boxField;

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

    static Cell nextCell() {
        return new Cell(nextInt(), nextLong());
    }

    static String nextText() {
        return TEXTS[(nextInt() & 255) % TEXTS.length];
    }

    static Object nextObject() {
        return nextInt() < 9 ? cellField : phase > 2 ? null : textField;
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

    private static void resetFields() {
        booleanField = nextInt() > 9;
        intField = nextInt();
        longField = nextLong();
        floatField = (float) nextDouble();
        doubleField = nextDouble();
        cellField = nextCell();
        textField = nextText();
        objectField = nextObject();
        boxField = nextInt();
        objectsField = new Object[nextLength()];
        Arrays.fill(objectsField, cellField);
    }

    /** The arrays of one phase, but for their lengths. Copying them costs an interpreter less than filling them. */
    private static class Elements {
        static final int LENGTH = 96;
        final boolean[] booleans = new boolean[LENGTH];
        final byte[] bytes = new byte[LENGTH];
        final char[] chars = new char[LENGTH];
        final short[] shorts = new short[LENGTH];
        final int[] ints = new int[LENGTH];
        final long[] longs = new long[LENGTH];
        final float[] floats = new float[LENGTH];
        final double[] doubles = new double[LENGTH];

        Elements() {
            for (int i = 0; i < LENGTH; i++) {
                if (nextInt() % 3 == 0) continue;
                booleans[i] = nextInt() > 9;
                bytes[i] = (byte) nextLong();
                chars[i] = (char) nextLong();
                shorts[i] = (short) nextLong();
                ints[i] = nextInt();
                longs[i] = nextLong();
                floats[i] = (float) nextDouble();
                doubles[i] = nextDouble();
            }
        }

        void resetArrays(int from) {
            booleansField = Arrays.copyOfRange(booleans, from, from + nextLength());
            bytesField = Arrays.copyOfRange(bytes, from, from + nextLength());
            charsField = Arrays.copyOfRange(chars, from, from + nextLength());
            shortsField = Arrays.copyOfRange(shorts, from, from + nextLength());
            intsField = Arrays.copyOfRange(ints, from, from + nextLength());
            longsField = Arrays.copyOfRange(longs, from, from + nextLength());
            floatsField = Arrays.copyOfRange(floats, from, from + nextLength());
            doublesField = Arrays.copyOfRange(doubles, from, from + nextLength());
        }
    }

    private static void noteFields() {
        note(booleanField);
        note(intField);
        note(longField);
        note(floatField);
        note(doubleField);
        note(cellField);
        note(Arrays.hashCode(booleansField));
        note(Arrays.hashCode(bytesField));
        note(Arrays.hashCode(charsField));
        note(Arrays.hashCode(shortsField));
        note(Arrays.hashCode(intsField));
        note(Arrays.hashCode(longsField));
        note(Arrays.hashCode(floatsField));
        note(Arrays.hashCode(doublesField));
    }

    /** Prints a line for each program: its name, and the checksum after each phase. */
    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            StringBuilder line = new StringBuilder(name);
            Runnable program = (Runnable) Class.forName(name).getDeclaredConstructor().newInstance();
            state = name.hashCode();
            checksum = 0;
            for (phase = 0; phase < PHASES; phase++) {
                Elements elements = new Elements();
                for (int round = 0; round < ROUNDS_IN_PHASE; round++) {
                    drift = phase == 1 ? round / 4 : 0;
                    resetFields();
                    elements.resetArrays(round);
                    program.run();
                    noteFields();
                }
                line.append(' ').append(Long.toHexString(checksum));
            }
            System.out.println(line);
        }
    }
}
