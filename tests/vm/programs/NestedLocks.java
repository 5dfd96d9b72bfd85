/** The return is reached from the entry of a replaced loop, and from later rounds that take the locks again. */
public class NestedLocks {
    static long nested(Object lock, int count) {
        long sum = 0;
        for (int round = 0; round < 3; round++) {
            synchronized (lock) {
                synchronized (lock) {
                    for (int i = 0; i < count; i++) {
                        sum += i;
                        if (round == 1 && i == count - 1) return sum;
                    }
                }
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        Object lock = new Object();
        System.out.println(nested(lock, 5) + " " + nested(lock, 100_000) + " " + Thread.holdsLock(lock));
    }
}
