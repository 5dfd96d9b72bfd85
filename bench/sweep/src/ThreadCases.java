import java.util.Arrays;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Locks, atomics, queues, executors and what the VM knows of threads. */
final class ThreadCases extends Sweep {
    static final ThreadLocal<String> LOCAL = ThreadLocal.withInitial(() -> "value");
    int counter;

    @Override
    void cases() throws Throwable {
        time("thread-local", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += LOCAL.get().length();
            }
            return sum;
        });
        time("thread-local-set", () -> {
            for (String word : words) {
                LOCAL.set(word);
                LOCAL.remove();
            }
            return 0;
        });
        Object monitor = new Object();
        time("synchronized", () -> {
            for (int i = 0; i < 1000; i++) {
                synchronized (monitor) {
                    counter++;
                }
            }
            return 0;
        });
        time("holds-lock", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += count(Thread.holdsLock(monitor));
            }
            return sum;
        });
        time("notify", () -> {
            synchronized (monitor) {
                for (int i = 0; i < 1000; i++) {
                    monitor.notifyAll();
                }
            }
            return 0;
        });
        Object waitedOn = new Object();
        synchronized (waitedOn) {
            waitedOn.wait(1);
        }
        time("synchronized-after-wait", () -> {
            for (int i = 0; i < 1000; i++) {
                synchronized (waitedOn) {
                    counter++;
                }
            }
            return 0;
        });
        ReentrantLock lock = new ReentrantLock();
        time("reentrant-lock", () -> {
            for (int i = 0; i < 1000; i++) {
                lock.lock();
                lock.unlock();
            }
            return 0;
        });
        ReadWriteLock shared = new ReentrantReadWriteLock();
        time("read-lock", () -> {
            for (int i = 0; i < 1000; i++) {
                shared.readLock().lock();
                shared.readLock().unlock();
            }
            return 0;
        });
        AtomicLong atomic = new AtomicLong();
        AtomicReferenceArray<String> slots = new AtomicReferenceArray<>(400);
        time("atomics", () -> {
            for (int i = 0; i < 400; i++) {
                atomic.incrementAndGet();
                slots.compareAndSet(i, slots.get(i), words[i]);
            }
            return 0;
        });
        LongAdder adder = new LongAdder();
        time("adder", () -> {
            for (int i = 0; i < 1000; i++) {
                adder.add(i);
            }
            return 0;
        });
        Queue<String> linked = new ConcurrentLinkedQueue<>();
        BlockingQueue<String> blocking = new ArrayBlockingQueue<>(10);
        time("queues", () -> {
            for (String word : words) {
                linked.add(word);
                blocking.put(linked.poll());
                blocking.take();
            }
            return 0;
        });
        time("futures", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += CompletableFuture.completedFuture(i)
                               .thenApply(n -> n + 1)
                               .thenCompose(CompletableFuture::completedFuture)
                               .get();
            }
            return sum;
        });
        time("park", () -> {
            for (int i = 0; i < 100; i++) {
                LockSupport.unpark(Thread.currentThread());
                LockSupport.park();
            }
            return 0;
        });
        time("interrupt", () -> {
            for (int i = 0; i < 100; i++) {
                Thread.currentThread().interrupt();
                Thread.interrupted();
            }
            return 0;
        });
        time("thread-state", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(Thread.currentThread().isAlive()) + Thread.currentThread().getState().ordinal();
            }
            return sum;
        });
        time("start-join", () -> {
            Thread thread = new Thread(() -> {});
            thread.start();
            thread.join();
            return 0;
        });
        time("new-thread", () -> count(new Thread().isDaemon()));
        ExecutorService pool = Executors.newFixedThreadPool(1);
        time("executor", () -> pool.invokeAll(Collections.<Callable<Integer>>nCopies(100, () -> 1)).size());
        pool.shutdown();
        time("parallel-stream", () -> Arrays.stream(ints).parallel().asLongStream().sum());
        time("available-processors", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += Runtime.getRuntime().availableProcessors();
            }
            return sum;
        });
        time("free-memory", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += count(Runtime.getRuntime().freeMemory() <= Runtime.getRuntime().maxMemory());
            }
            return sum;
        });
    }
}
