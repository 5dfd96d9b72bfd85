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

    public static void main(String[] args) {
        int[] counts = {0};
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(i % 2 == 0 ? 6 : 3, unpredictable(i % 2, 1));
            Expect.equal(i % 50 == 0 ? 6 : i % 50 * 3, predictable(i % 50, 1));
            Expect.equal(i % 2 == 0 ? 24 : 12, armThatDivides(8, i % 2 * 2));
            bitTest(i, counts);
        }
        Expect.equal(Expect.HOT / 2, counts[0]);
    }
}
