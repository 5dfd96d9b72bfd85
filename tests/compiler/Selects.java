/** Which branches become selects, and what lowering folds into comparisons. */
public class Selects {
    // IR after loops: 1 Branch
    // IR after selects: no Branch
    // IR after selects: 1 Select
    static int unpredictable(int a, int b) {
        int result = a;
        if (a < b) result = b + 1;
        return result * 3;
    }

    // IR after selects: no Select
    static int predictable(int a, int b) {
        int result = a;
        if (a < b) result = b + 1;
        return result * 3;
    }

    // IR after selects: no Select
    static int armThatDivides(int a, int b) {
        int result = a;
        if (b != 0) result = a / b;
        return result * 3;
    }

    // IR after layout: 1 And
    // IR after lower: no And
    // IR after lower: 1 Branch NoBitsInCommon
    static void bitTest(int bits, int[] counts) {
        if ((bits & 4) != 0) counts[0]++;
    }

    // IR after final: no Branch
    // IR after final: 1 Select AboveOrEqual
    // IR after final: 2 Add
    static int carry(int high, long a, long b) {
        return high + (Long.compareUnsigned(a + b, a) < 0 ? 1 : 0);
    }

    // IR after final: no Branch
    // IR after final: 1 Compare
    static int order(int a, int b) {
        return Integer.compare(a, b);
    }

    // IR after final: 2 Select
    static int both(int a, int b) {
        return a > 0 & b > 0 ? 1 : 0;
    }

    public static void main(String[] args) {
        int[] counts = {0};
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(i % 2 == 0 ? 6 : 3, unpredictable(i % 2, 1));
            Expect.equal(i % 50 == 0 ? 6 : i % 50 * 3, predictable(i % 50, 1));
            Expect.equal(i % 2 == 0 ? 24 : 12, armThatDivides(8, i % 2 * 2));
            bitTest(i, counts);
            Expect.equal(i % 2, carry(0, -1, i % 2));
            Expect.equal(i, carry(i, Long.MAX_VALUE, 1));
            Expect.equal(i % 3 - 1, order(Integer.MIN_VALUE + i % 3, Integer.MIN_VALUE + 1));
            Expect.equal(-1, order(Integer.MIN_VALUE, i));
            Expect.equal(i % 4 == 3 ? 1 : 0, both(i & 1, i & 2));
        }
        Expect.equal(Expect.HOT / 2, counts[0]);
    }
}
