// New objects of every size are zero, on memory that earlier ones have filled, and the heap can be walked meanwhile.
// flags: -Xmx32m -Xmn4m
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.stream.IntStream;

public class FreshObjects {
    static volatile Object sink;

    static class Pair {
        long first;
        long second;
    }

    static long dirtOfRound(int length) {
        long[] array = new long[length];
        Pair pair = new Pair();
        sink = array;
        sink = pair;
        long dirt = pair.first | pair.second;
        for (long element : array) {
            dirt |= element;
        }
        Arrays.fill(array, -1);
        pair.first = pair.second = -1;
        return dirt;
    }

    static long dirtOfThread(int number) {
        long dirt = 0;
        for (int i = 0; i < 60_000; i++) {
            dirt |= dirtOfRound(i % 50 == 0 ? i / 7 : i % (13 + 70 * number));
            if (i % 5000 == 0) {
                // To find the locks that threads own, the VM visits every object.
                ManagementFactory.getThreadMXBean().dumpAllThreads(false, true);
            }
        }
        return dirt;
    }

    public static void main(String[] args) {
        Check.print("bits set", IntStream.range(0, 3).parallel().mapToLong(FreshObjects::dirtOfThread).toArray());
    }
}
