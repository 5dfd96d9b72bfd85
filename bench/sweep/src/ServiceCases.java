import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What long-running programs do beside their work: metrics, deep locking, and strings joined as Java 8 compiles it. */
final class ServiceCases extends Sweep {
    private volatile int progress;

    private static int lockFrom(Object[] locks, int index, int step, int depth) {
        synchronized (locks[index]) {
            return depth == 0 ? 0 : 1 + lockFrom(locks, index + step, step, depth - 1);
        }
    }

    private static int lockInTurn(Object first, Object second, int depth) {
        synchronized (first) {
            return depth == 0 ? 0 : 1 + lockInTurn(second, first, depth - 1);
        }
    }

    private static Thread startWaitingFor(CountDownLatch end) {
        Thread thread = new Thread(() -> {
            try {
                end.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    @Override
    void cases() throws Throwable {
        Object[] locks = Stream.generate(Object::new).limit(201).toArray();
        time("recursive-lock", () -> lockFrom(locks, 0, 0, 200));
        time("many-locks", () -> lockFrom(locks, 0, 1, 200));
        time("locks-in-turn", () -> lockInTurn(locks[0], locks[1], 20));
        time("volatile-stores", () -> {
            for (int i = 0; i < 300; i++) {
                progress = i;
                progress = i + 1;
            }
            return progress;
        });
        time("join-long-strings", () -> {
            for (int i = 0; i < 20; i++) {
                escaped = new StringBuilder().append(text).append(words[i]).append(text).toString();
            }
            return 0;
        });
        time("grow-string", () -> {
            String all = "";
            for (int i = 0; i < 100; i++) {
                all = new StringBuilder().append(all).append(words[i]).toString();
            }
            return all.length();
        });
        time("kept-exception", () -> {
            long sum = 0;
            for (int i = 0; i < 200; i++) {
                try {
                    sum += ints[900 + i];
                } catch (ArrayIndexOutOfBoundsException e) {
                    escaped = e;
                }
            }
            return sum;
        });
        Class<?>[] members = Collections.class.getDeclaredClasses();
        time("declaring-classes", () -> {
            long found = 0;
            for (Class<?> member : members) {
                found += count(member.getDeclaringClass() == Collections.class);
            }
            return found;
        });
        time("sine-of-clock", () -> {
            double sum = 0;
            for (double x : doubles) {
                sum += Math.sin(1.7e9 + 100 * x);
            }
            return (long) sum;
        });
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        time("collector-counts", () -> count(collectors.get(0).getCollectionCount() >= 0));
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        CountDownLatch end = new CountDownLatch(1);
        long[] ids = Stream.generate(() -> startWaitingFor(end)).limit(500).mapToLong(Thread::getId).toArray();
        time("time-of-each-thread", () -> {
            long known = 0;
            for (long id : ids) {
                known += count(threads.getThreadCpuTime(id) >= 0);
            }
            return known;
        });
        time("state-of-one-thread", () -> count(threads.getThreadInfo(ids[99]) != null));
        time("time-of-no-thread", () -> threads.getThreadCpuTime(Long.MAX_VALUE));
        long[] unknown = LongStream.range(1 << 30, (1 << 30) + 1000).toArray();
        time("states-of-no-threads", () -> threads.getThreadInfo(unknown).length);
        end.countDown();
    }
}
