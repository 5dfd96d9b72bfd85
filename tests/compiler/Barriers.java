import java.nio.ByteBuffer;

/** A store into the object that was allocated last needs no card mark, and one into an unpublished object no fence. */
public class Barriers {
    Object first;
    Object second;
    volatile int count;

    static Barriers shared;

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

    // IR after build: 1 Fence
    static Barriers publishes(int count) {
        Barriers pair = new Barriers();
        pair.count = count;
        pair.count++;
        shared = pair;
        pair.count++;
        return pair;
    }

    // IR after final: no LoadField .first in loop
    // IR after final: some StoreRaw in loop
    static void fillsBuffer(Barriers holder, ByteBuffer buffer) {
        for (int i = 0; i < 64; i += 4) buffer.putInt(i, ((int[]) holder.first).length);
    }

    public static void main(String[] args) {
        for (int i = 0; i < Expect.HOT; i++) {
            Barriers pair = fresh(allocatesInBetween(i), "second");
            Expect.equal(i, ((int[]) ((Barriers) pair.first).first).length);
            Expect.equal("second", pair.second);
            Expect.equal(i + 2, publishes(i).count);
            ByteBuffer buffer = ByteBuffer.allocate(64);
            fillsBuffer((Barriers) pair.first, buffer);
            Expect.equal(i, buffer.getInt(12));
        }
    }
}
