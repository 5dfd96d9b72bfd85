/** What the memory model needs is still there after the last pass. The scenario MemoryOrdering races such code. */
public class Ordering {
    volatile int flag;
    int data;

    // IR after final: 1 Fence
    // IR after final: 1 LoadField
    int storeThenLoad() {
        flag = 1;
        return flag;
    }

    // IR after final: 1 Fence #1
    // IR after final: 2 StoreField
    void twoStores() {
        flag = 2;
        flag = 1;
    }

    // IR after final: 2 Fence #1
    void loadBetweenStores(Ordering other) {
        other.flag = 1;
        flag = other.flag;
    }

    // IR after final: 3 LoadField
    int loadsAroundVolatileLoad() {
        return data + flag + data;
    }

    // IR after final: 3 StoreField
    void storesAroundVolatileStore() {
        data = 1;
        flag = 1;
        data = 2;
    }

    // IR after final: 2 LoadField
    int loadsAroundLock(Object lock) {
        int before = data;
        synchronized (lock) {
            return before + data;
        }
    }

    // IR after final: some LoadField in loop
    int volatileLoadInLoop(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += flag;
        return sum;
    }

    public static void main(String[] args) {
        Ordering ordering = new Ordering();
        for (int i = 0; i < Expect.HOT; i++) {
            Expect.equal(1, ordering.storeThenLoad());
            ordering.twoStores();
            ordering.loadBetweenStores(ordering);
            ordering.storesAroundVolatileStore();
            Expect.equal(5, ordering.loadsAroundVolatileLoad());
            Expect.equal(4, ordering.loadsAroundLock(ordering));
            Expect.equal(9, ordering.volatileLoadInLoop(9));
        }
    }
}
