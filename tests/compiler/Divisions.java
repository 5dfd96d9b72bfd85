/** A quotient and a remainder of the same numbers take one division. */
public class Divisions {
    // IR after final: 1 Div
    // IR after final: no Rem
    static long quotientFirst(int a, int b) {
        return (long) (a / b) << 32 | a % b & 0xFFFFFFFFL;
    }

    // IR after final: 1 Div
    // IR after final: no Rem
    static long digitSum(long number, long radix) {
        long sum = 0;
        while (number != 0) {
            sum += number % radix;
            number /= radix;
        }
        return sum;
    }

    // IR after final: 1 Div
    // IR after final: 1 Rem
    static int seldomDivides(int a, int b) {
        return a % b == 0 ? a / b : -1;
    }

    // IR after final: 1 Div
    // IR after final: 1 Rem
    static int otherOperands(int a, int b) {
        return a / b + b % a;
    }

    // IR after final: 2 Shr
    // IR after final: 2 Ushr
    static long halves(int a, long b) {
        return a / 2 + b / 2;
    }

    public static void main(String[] args) {
        for (int i = 1; i < Expect.HOT; i++) {
            Expect.equal(-3L << 32 | 0xFFFFFFFFL, quotientFirst(-7, 2));
            Expect.equal(-3L << 32 | 1, quotientFirst(7, -2));
            Expect.equal(-15, digitSum(-12345, 10));
            Expect.equal(i - i / 10 * 10 == 0 ? i / 10 : -1, seldomDivides(i, 10));
            Expect.equal(2 + 3, otherOperands(7, 3));
            Expect.equal(-3 - 2, halves(-7, -5));
        }
        Expect.equal((long) Integer.MIN_VALUE << 32, quotientFirst(Integer.MIN_VALUE, -1));
        Expect.equal(-1, digitSum(Long.MIN_VALUE, 2));
        Expect.equal(-(1 << 30) - (1L << 62), halves(Integer.MIN_VALUE, Long.MIN_VALUE));
        Expect.throwing(ArithmeticException.class, () -> digitSum(1, 0));
    }
}
