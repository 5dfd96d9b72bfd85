/** What the writer simplifies: constants, identities, equal values, known memory and known checks. */
public class Folding {
    static final int[] TABLE = new int[12];
    int x;
    int y;
    volatile int flag;

    // IR after final: no Mul
    // IR after final: some Return 84
    static int constants() {
        int seven = 7;
        return seven * TABLE.length;
    }

    // IR after final: no Div
    // IR after final: no Rem
    // IR after final: no Guard
    static long divisionByConstants(int a, long b) {
        return a / 7 + a % 8 + b / -10;
    }

    // IR after final: 2 Guard
    // IR after final: no Xor
    static long exactArithmetic(int a, long b) {
        return Math.addExact(a, 7) + Math.multiplyExact(b >> 8, 3L);
    }

    // IR after final: no Sub
    // IR after final: 3 And
    static boolean areMultiples(int a, long b) {
        return a % 2 == 0 & b % 16 == 0;
    }

    // IR after final: 1 AndNot
    // IR after final: 1 LowestBit
    // IR after final: 1 WithoutLowestBit
    static long bitTricks(int a, long b) {
        return (a & ~(int) b) + (-b & b) + ((a - 1) & a);
    }

    // IR after final: 1 RotateLeft
    // IR after final: no Ushr
    static int rotation(int a) {
        return a << 5 | a >>> 27;
    }

    // IR after final: 1 Mul
    static int equalValues(int a, int b) {
        return (a * b) ^ (a * b + 1);
    }

    // IR after final: no Compare
    static boolean longComparison(long a, long b) {
        return a < b;
    }

    // IR after final: 1 Guard
    // IR after final: 1 LoadField
    static int forwardedStore(Folding object, int value) {
        int before = object.y;
        object.x = value;
        return before + object.x + object.y;
    }

    // IR after final: 2 LoadField
    static int aliasedStore(Folding first, Folding second) {
        int before = first.x;
        second.x = before + 1;
        return first.x;
    }

    // IR after final: 3 LoadField
    static int loadAcrossVolatile(Folding object) {
        return object.y + object.flag + object.y;
    }

    // IR after final: no Guard
    static int maskedIndex(int index) {
        return TABLE[index & 7];
    }

    // IR after final: no NullOrInstance
    static int testedCast(Object object) {
        return object instanceof Folding ? ((Folding) object).y : -1;
    }

    // IR after build: some Phi
    // IR after phis: 1 Phi
    static int redundantPhi(int value, int limit) {
        int i = 0;
        for (; i < limit; i++) value = value + 0;
        return value + i;
    }

    // IR after simplify: some Mul
    // IR after dead-code: no Mul
    static int deadValue(int a, int b) {
        int unused = a * b;
        return a;
    }

    // IR after build: no Shr
    // IR after build: 1 Shl 3
    static int shiftsByTestedCount(int value, int count) {
        if (count == 0) return (value >> count) + (0 << value);
        return count == 3 ? value << count : -1;
    }

    // IR after lower: no And
    static long masks(int value) {
        return (value & 8) == 8 ? value & 0xFFFFFFFFL : (value & 4) != 4 ? 1 : 2;
    }

    // IR after build: no Guard
    static long cannotOverflow(int value) {
        return Math.addExact(Math.multiplyExact((long) value, 3L), 1) + Math.subtractExact(value >> 1, 7);
    }

    // IR after build: 1 Guard ProductFits
    static long mayOverflow(int value) {
        return Math.multiplyExact((long) value, 1L << 33);
    }

    // IR after allocations: no Box
    // IR after dead-code: no LoadField
    static int smallBoxes(int value) {
        Character letter = (char) value;
        Short half = (short) value;
        Byte quarter = (byte) value;
        Boolean isNegative = value < 0;
        return letter + half + quarter + (isNegative ? 1 : 0);
    }

    /** A box that is made late, as the frame goes back to the interpreter, is the shared one too. */
    // IR after allocations: no Box
    static boolean isSharedLetter(char value, boolean compares) {
        Character letter = value;
        return compares && letter == Character.valueOf(value);
    }

    // IR after build: 4 NewArray
    // IR after build: no CallRuntime
    static int[][] rows(int length) {
        return new int[3][length];
    }

    public static void main(String[] args) {
        Folding object = new Folding();
        object.y = 5;
        TABLE[7] = 9;
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(i % 4 == 0 ? i : i % 4 == 3 ? 8 * i : -1, shiftsByTestedCount(i, i % 4));
            Expect.equal(i % 16 < 8 ? (1L << 32) - 1 - i : i % 8 < 4 ? 2 : 1, masks(~i));
            Expect.equal(3L * i + 1 + i / 2 - 7, cannotOverflow(i));
            Expect.equal((long) i << 33, mayOverflow(i));
            Expect.equal(65535 - i - 1 - i + (byte) ~i + 1, smallBoxes(~i));
            Expect.equal(false, isSharedLetter('a', false));
            Expect.equal(i % 5, rows(i % 5)[2].length);
            Expect.equal(84, constants());
            Expect.equal(i % 16 == 4, areMultiples(1500 - i, 1508 - i));
            Expect.equal(0b1000 + 0b10 + 0b1000, bitTricks(0b1100, 0b0110));
            Expect.equal(i + 7 + 3 * 4, exactArithmetic(i, 1024));
            Expect.equal(-7 - 2 + 12, divisionByConstants(-50, -129));
            Expect.equal(0x468ACF02, rotation(0x12345678));
            Expect.equal(12 ^ 13, equalValues(3, 4));
            Expect.equal(i < 1000, longComparison(i, 1000));
            Expect.equal(10 + i, forwardedStore(object, i));
            Expect.equal(i + 1, aliasedStore(object, object));
            Expect.equal(10, loadAcrossVolatile(object));
            Expect.equal(9, maskedIndex(-1));
            Expect.equal(i % 2 == 0 ? 5 : -1, testedCast(i % 2 == 0 ? object : "text"));
            Expect.equal(i + 2, redundantPhi(i, 2));
            Expect.equal(i, deadValue(i, i));
        }
        Expect.throwing(ArithmeticException.class, () -> mayOverflow(Integer.MIN_VALUE));
        Expect.throwing(NegativeArraySizeException.class, () -> rows(-1));
        Expect.equal(true, isSharedLetter('\0', true));
        Expect.equal(true, isSharedLetter('a', true));
        Expect.equal(false, isSharedLetter('\u0080', true));
        Expect.equal(-306783378L + 922337203685477580L, divisionByConstants(Integer.MIN_VALUE, Long.MIN_VALUE));
        Expect.throwing(NullPointerException.class, () -> forwardedStore(null, 1));
    }
}
