/** A chain of additions takes its operands as they become ready, whatever order the source has. */
public class Chains {
    // IR after offsets: 3 Sub in loop
    // IR after chains: 1 Sub in loop
    static int remaining(int money, int[] prices) {
        for (int price : prices) {
            money = money - price - (price >> 2) - (price & 1);
        }
        return money;
    }

    // IR after offsets: 3 Sub
    // IR after chains: 1 Sub
    static long lateProduct(long a, long b, long c) {
        return a * b * c - a - b - c;
    }

    // IR after chains: 2 Sub
    static int acrossCalls(int[] counter, int a, int b) {
        int partial = a * b * b - a;
        synchronized (counter) {
            return partial - b;
        }
    }

    // IR after chains: 2 Sub
    static int sharedPart(int a, int b) {
        int partial = a * b * b - a;
        return (partial - b) * partial;
    }

    // IR after chains: 2 Sub
    static double floating(double a, double b) {
        return a * b - a - b;
    }

    // IR after bits: 3 Mul
    // IR after products: 1 Mul
    // IR after products: 2 Shl
    static int hash(int a, int b, int c) {
        return ((a * 31 + b) * 33 ^ c) * 37;
    }

    public static void main(String[] args) {
        int[] prices = {7, Integer.MIN_VALUE, 20};
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(i - 34 - 1610612736, remaining(i, prices));
            Expect.equal(5L * i - 5, lateProduct(i, 2, 3));
            Expect.equal(8 * i - 3, acrossCalls(new int[1], i, 3));
            Expect.equal((3 * i - 2) * 3 * i, sharedPart(i, 2));
            Expect.equal(-1.0, floating(1e17, 1));
            Expect.equal(-2147482427, hash(Integer.MIN_VALUE, 1, 0));
            Expect.equal(((i * 1023 + 66) ^ 5) * 37, hash(i, 2, 5));
        }
    }
}
