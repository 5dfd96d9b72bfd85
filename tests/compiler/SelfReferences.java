import java.io.CharArrayWriter;

/** An object that refers to itself, as a Writer does for its lock, need not exist. */
public class SelfReferences {
    Object lock = this;
    int count;

    static Object kept;

    void add(int amount) {
        synchronized (lock) {
            // The rare amount deoptimises inside the lock.
            if (amount < 0) kept = lock == this && Thread.holdsLock(this) ? this : null;
            count += amount;
        }
    }

    // IR after allocations: no NewInstance
    // IR after allocations: no Lock
    static int total(int[] amounts) {
        SelfReferences counter = new SelfReferences();
        for (int amount : amounts) counter.add(amount);
        return counter.count;
    }

    // IR after allocations: no Lock
    static int written(int[] chars) {
        CharArrayWriter writer = new CharArrayWriter();
        for (int each : chars) writer.write(each);
        return writer.size();
    }

    // IR after allocations: 1 NewInstance
    static Object leaksThroughField(int[] amounts) {
        SelfReferences counter = new SelfReferences();
        for (int amount : amounts) counter.add(amount);
        return counter.lock;
    }

    // IR after allocations: some Lock
    static int changesLock(int[] amounts, Object other) {
        SelfReferences counter = new SelfReferences();
        int own = 0;
        for (int amount : amounts) {
            counter.add(amount);
            if (counter.lock == counter) own++;
            counter.lock = other;
        }
        return own;
    }

    public static void main(String[] args) {
        int[] amounts = {1, 2, 3, 4};
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(10, total(amounts));
            Expect.equal(4, written(amounts));
            Expect.equal(10, ((SelfReferences) leaksThroughField(amounts)).count);
            Expect.equal(1, changesLock(amounts, amounts));
        }
        Expect.equal(3, total(new int[] {5, -4, 2}));
        Expect.equal(3, ((SelfReferences) kept).count);
        Expect.equal(false, Thread.holdsLock(kept));
    }
}
