// Notifications of collections, and the thresholds of the pools.
// flags: -Xms96m -Xmx96m -Xmn24m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

public class MemoryNotifications {
    static final int MB = 1 << 20;
    static volatile Object kept;

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals(name)).findAny().get();
    }

    static void collections(String name, Runnable provoke) throws Exception {
        GarbageCollectorMXBean collector = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(bean -> bean.getName().equals(name)).findAny().get();
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        NotificationListener listener = (notification, unused) -> heard.add(notification);
        ((NotificationEmitter) collector).addNotificationListener(listener, null, null);
        long first = collector.getCollectionCount() + 1;
        while (collector.getCollectionCount() < first + 2) provoke.run();
        for (long id = first; id <= first + 2; ) {
            Notification notification = heard.take();
            var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
            GcInfo gc = info.getGcInfo();
            if (gc.getId() < first) continue;
            Check.print(name, Check.all(notification.getType(), info.getGcName(), info.getGcAction(), info.getGcCause(),
                    gc.getId() - id++, gc.getDuration() >= 0, gc.getMemoryUsageBeforeGc().get("Eden Space").getUsed() > 0,
                    gc.getMemoryUsageAfterGc().get("Eden Space").getUsed(), gc.containsKey("GcThreadCount")));
        }
        ((NotificationEmitter) collector).removeNotificationListener(listener);
    }

    static void expect(BlockingQueue<Notification> heard) throws InterruptedException {
        Notification notification = heard.take();
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        Check.print(notification.getType(), Check.all(info.getPoolName(), info.getCount(), info.getUsage().getUsed() >= 30 * MB));
    }

    static void thresholds() throws InterruptedException {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, unused) -> heard.add(n), null, null);
        MemoryPoolMXBean old = pool("Tenured Gen");
        old.setUsageThreshold(20 * MB);
        for (int crossing = 0; crossing < 2; crossing++) {
            kept = new byte[30 * MB];
            System.gc();
            expect(heard);
            System.gc();
            Check.print("above", Check.all(old.isUsageThresholdExceeded(), old.getUsageThresholdCount()));
            kept = null;
            Check.print("below", Check.eventually(() -> !old.isUsageThresholdExceeded()));
        }
        old.setUsageThreshold(0);
        old.setCollectionUsageThreshold(20 * MB);
        kept = new byte[30 * MB];
        for (int collection = 0; collection < 2; collection++) {
            System.gc();
            expect(heard);
        }
        kept = null;
        Check.print("below", Check.eventually(() -> !old.isCollectionUsageThresholdExceeded()));
        Check.print("counts", Check.all(old.getUsageThresholdCount(), old.getCollectionUsageThresholdCount(), heard.size()));
    }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "Compressed Class Space"}) {
            Check.print(name, Check.all(pool(name).isUsageThresholdSupported(), pool(name).isCollectionUsageThresholdSupported()));
        }
        collections("Copy", () -> kept = new byte[1000]);
        collections("MarkSweepCompact", () -> {
            kept = new byte[1000];
            System.gc();
        });
        thresholds();
    }
}
