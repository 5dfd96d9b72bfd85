// The runtime, thread, class-loading, operating-system and diagnostic beans, directly and through the platform's server.
// flags: -Xmx64m -Dgiven=yes
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

public class ManagementBeans {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object garbage;

    static Thread daemon(String name, Check.Action action) {
        Thread thread = new Thread(() -> Check.attempt(action), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void describe(Thread thread) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        Check.print(info.getThreadName(), Check.all(info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(),
                Arrays.stream(info.getLockedMonitors()).map(m -> m.getClassName() + " in " + m.getLockedStackFrame()).toList(),
                info.getLockedSynchronizers().length, info.getBlockedTime(), info.isInNative()));
    }

    static void deadlocks() throws InterruptedException {
        Check.print("no deadlock", THREADS.findDeadlockedThreads());
        StringBuilder monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Thread first = daemon("first", () -> {
            synchronized (monitor) {
                both.countDown();
                both.await();
                lock.lock();
            }
        });
        Thread second = daemon("second", () -> {
            lock.lock();
            both.countDown();
            both.await();
            synchronized (monitor) {
                monitor.append(1);
            }
        });
        Thread waiter = daemon("waiter", () -> {
            synchronized (both) {
                both.wait();
            }
        });
        while (THREADS.findDeadlockedThreads() == null || waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        Check.print("deadlocked", Arrays.stream(THREADS.getThreadInfo(THREADS.findDeadlockedThreads())).map(ThreadInfo::getThreadName).sorted().toList());
        Check.print("on monitors alone", THREADS.findMonitorDeadlockedThreads());
        for (Thread thread : new Thread[] {first, second, waiter}) {
            describe(thread);
        }
        Check.print("depth", Check.all(THREADS.getThreadInfo(first.getId()).getStackTrace().length, THREADS.getThreadInfo(first.getId(), 2).getStackTrace().length));
        Check.print("dumped", Arrays.stream(THREADS.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadId() == waiter.getId()));
    }

    static void threads() throws InterruptedException {
        long started = THREADS.getTotalStartedThreadCount();
        int users = THREADS.getThreadCount() - THREADS.getDaemonThreadCount();
        Thread ended = Check.start(() -> garbage = new byte[4 << 20]);
        ended.join();
        Check.print("counts", Check.all(users, THREADS.getTotalStartedThreadCount() > started, THREADS.getPeakThreadCount() >= THREADS.getThreadCount()));
        Check.print("ended", Check.all(THREADS.getThreadInfo(ended.getId()), THREADS.getThreadCpuTime(ended.getId()), THREADS.getThreadAllocatedBytes(ended.getId())));

        long before = THREADS.getCurrentThreadAllocatedBytes();
        garbage = new byte[1 << 20];
        Check.within("allocated MB", (THREADS.getCurrentThreadAllocatedBytes() - before) / 1048576.0, 1, 1.5);
        long cpu = THREADS.getCurrentThreadCpuTime();
        long[] self = {Thread.currentThread().getId()};
        Check.print("cpu time", Check.all(cpu > 0, THREADS.getThreadCpuTime(self)[0] >= cpu, THREADS.getCurrentThreadUserTime() >= 0));
    }

    /** Threads come and go between questions about one of them. */
    static void threadsById() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            CountDownLatch end = new CountDownLatch(1);
            Thread thread = daemon("brief", end::await);
            long alive = THREADS.getThreadCpuTime(thread.getId());
            end.countDown();
            thread.join();
            Check.print("time while alive, and after", Check.all(alive >= 0, THREADS.getThreadCpuTime(thread.getId())));
        }
    }

    public static void main(String[] args) throws Exception {
        threadsById();
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Check.print("runtime", Check.all(runtime.getPid() == ProcessHandle.current().pid(), runtime.getUptime() >= 0,
                runtime.getStartTime() <= System.currentTimeMillis(), runtime.getInputArguments().contains("-Dgiven=yes")));
        Check.within("classes", ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(), 200, 5000);
        threads();
        deadlocks();

        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"MaxHeapSize", "UseCompressedOops", "ObjectAlignmentInBytes", "MaxRAMPercentage", "Absent"}) {
            Check.once(name, () -> diagnostics.getVMOption(name).getValue());
        }
        Check.once("set a flag", () -> Check.attempt(() -> diagnostics.setVMOption("NewRatio", "3")));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (String type : new String[] {"Runtime", "Threading", "ClassLoading", "OperatingSystem", "Memory"}) {
            ObjectName name = new ObjectName("java.lang:type=" + type);
            String[] attributes = Arrays.stream(server.getMBeanInfo(name).getAttributes()).map(MBeanAttributeInfo::getName).toArray(String[]::new);
            Check.print(type + " attributes read", server.getAttributes(name, attributes).size());
        }
    }
}
