import java.util.Random;
import java.util.function.LongBinaryOperator;

/** The exact methods overflow where they should, and the elementary ones meet their specification however they run. */
public class ExactAndElementary {
    static final long[] NUMBERS = {0, 1, -1, 2, 46341, -46341, Integer.MAX_VALUE, Integer.MIN_VALUE, 3037000500L,
        -3037000500L, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] SPECIAL = {0.0, -0.0, 1, -1, 2, -2, 3, -3, Double.NaN, Double.longBitsToDouble(0x7FF0000000000001L),
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final LongBinaryOperator[] EXACT = {
        (a, b) -> Math.addExact(a, b), (a, b) -> Math.subtractExact(a, b), (a, b) -> Math.multiplyExact(a, b),
        (a, b) -> Math.addExact((int) a, (int) b), (a, b) -> Math.subtractExact((int) a, (int) b),
        (a, b) -> Math.multiplyExact((int) a, (int) b), (a, b) -> Math.addExact(a, 1L), (a, b) -> Math.subtractExact(0, (int) b),
        (a, b) -> Math.multiplyExact(a, -1), (a, b) -> Math.multiplyExact(3, (int) b), (a, b) -> Math.addExact(a, 1L << 62),
    };

    static String exact(LongBinaryOperator operator) {
        long hash = 0;
        for (long a : NUMBERS) {
            for (long b : NUMBERS) {
                try {
                    hash = 31 * hash + operator.applyAsLong(a, b);
                } catch (ArithmeticException e) {
                    hash = 31 * hash + e.getMessage().hashCode();
                }
            }
        }
        return Long.toHexString(hash);
    }

    static long near(double result, double strict) {
        if (Math.abs(result - strict) > Math.ulp(strict)) throw new AssertionError(result + " " + strict);
        return Double.doubleToLongBits(result);
    }

    static long elementary() {
        Random random = new Random(3);
        long hash = 0;
        for (int i = 0; i < 300; i++) {
            double x = random.nextDouble() * 50;
            double y = random.nextDouble() * 20 - 10;
            hash = 31 * hash + near(Math.pow(x, y), StrictMath.pow(x, y)) + near(Math.exp(y), StrictMath.exp(y))
                    + near(Math.log(x), StrictMath.log(x));
            double angle = y * Math.pow(10, i % 20);
            hash += near(Math.sin(angle), StrictMath.sin(angle)) + near(Math.cos(angle), StrictMath.cos(angle))
                    + near(Math.tan(angle), StrictMath.tan(angle));
        }
        return hash;
    }

    public static void main(String[] args) {
        for (LongBinaryOperator operator : EXACT) {
            String cold = exact(operator);
            for (int i = 0; i < 30_000; i++) operator.applyAsLong(i & 1023, 7);
            for (int i = 0; i < 30; i++) exact(operator);
            System.out.println(cold + " " + exact(operator));
        }
        long cold = elementary();
        for (int i = 0; i < 300; i++) {
            if (elementary() != cold) throw new AssertionError("compiled code gives other digits");
        }
        for (double x : SPECIAL) {
            for (double y : SPECIAL) System.out.print((float) Math.pow(x, y) + " ");
            System.out.println((float) Math.exp(x) + " " + (float) Math.log(x));
            System.out.println((float) Math.sin(x) + " " + (float) Math.cos(x) + " " + (float) Math.tan(x));
        }
        for (int i = 0; i < 23; i++) System.out.print(Math.pow(10, i) + " ");
    }
}
