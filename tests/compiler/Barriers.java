/** A store into the object that was allocated last needs no card mark. */
public class Barriers {
    Object first;
    Object second;

    // IR after barriers: 2 StoreField unmarked
    static Barriers fresh(Object first, Object second) {
        Barriers pair = new Barriers();
        pair.first = first;
        pair.second = second;
        return pair;
    }

    // IR after barriers: 1 StoreField
    // IR after barriers: no StoreField unmarked
    static Barriers allocatesInBetween(int length) {
        Barriers pair = new Barriers();
        pair.first = new int[length];
        return pair;
    }

    public static void main(String[] args) {
        for (int i = 0; i < Expect.HOT; i++) {
            Barriers pair = fresh(allocatesInBetween(i), "second");
            Expect.equal(i, ((int[]) ((Barriers) pair.first).first).length);
            Expect.equal("second", pair.second);
        }
    }
}
