// The beans remember each pool's peak, its usage after the last collection, and that collection itself.
// flags: -Xms240m -Xmx240m -Xmn80m
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.TreeSet;

public class PoolHistory {
    static byte[][] data;

    static long megabytes(MemoryUsage usage) {
        return Heap.rounded((double) usage.getUsed() / Heap.MB);
    }

    public static void main(String[] args) {
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        Check.print("before any collection", collectors.get(1).getLastGcInfo());
        Heap.settle();
        Heap.EDEN.resetPeakUsage();
        data = Heap.data(24);
        System.gc();
        data = null;
        for (MemoryPoolMXBean pool : new MemoryPoolMXBean[] {Heap.EDEN, Heap.SURVIVOR, Heap.OLD}) {
            Check.print(pool.getName(), Check.all(pool.getType(), new TreeSet<>(java.util.List.of(pool.getMemoryManagerNames())),
                    pool.getUsage().getInit(), pool.getUsage().getMax(), megabytes(pool.getCollectionUsage())));
        }
        Check.within("eden's peak", megabytes(Heap.EDEN.getPeakUsage()), 24, 28);
        Heap.EDEN.resetPeakUsage();
        Check.within("after a reset", megabytes(Heap.EDEN.getPeakUsage()), 0, 4);

        System.gc();
        GcInfo last = collectors.get(1).getLastGcInfo();
        String old = Heap.OLD.getName();
        Check.print(collectors.get(1).getName(), Check.all(last.getId(), last.getStartTime() <= last.getEndTime(),
                megabytes(last.getMemoryUsageBeforeGc().get(old)), megabytes(last.getMemoryUsageAfterGc().get(old))));
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Check.print("heap", Check.all(heap.getInit(), heap.getCommitted(), heap.getMax()));
    }
}
