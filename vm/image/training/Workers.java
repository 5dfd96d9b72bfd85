import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/** Threads, pools and locks. */
public class Workers {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("done")));
        LongAdder total = new LongAdder();
        ThreadLocal<AtomicLong> own = ThreadLocal.withInitial(AtomicLong::new);
        ReadWriteLock lock = new ReentrantReadWriteLock();
        List<Long> seen = new CopyOnWriteArrayList<>();
        CountDownLatch finished = new CountDownLatch(4);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        for (int i = 0; i < 4; i++) {
            pool.submit(() -> {
                lock.readLock().lock();
                seen.add(own.get().addAndGet(ThreadLocalRandom.current().nextInt(9)));
                lock.readLock().unlock();
                total.increment();
                finished.countDown();
            });
        }
        finished.await();
        System.out.println(CompletableFuture.supplyAsync(total::sum, pool).thenApply(sum -> sum + seen.size()).get());
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);

        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        timer.schedule(() -> queue.add("tick"), 1, TimeUnit.MILLISECONDS);
        System.out.println(queue.take() + new ConcurrentLinkedQueue<>(seen) + new ConcurrentSkipListSet<>(seen));
        timer.shutdown();
        System.out.println(IntStream.range(0, 1000).parallel().sum() + " " + new Semaphore(1).tryAcquire());
        System.out.println(new AtomicReference<>("a").getAndSet("b") + new AtomicBoolean().compareAndSet(false, true));
    }
}
