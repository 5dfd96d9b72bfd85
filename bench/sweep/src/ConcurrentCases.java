import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;

/** Synchronisers, concurrent collections, and work handed from one thread to another. */
final class ConcurrentCases extends Sweep {
    @SuppressWarnings("serial")
    static final class Leaves extends RecursiveTask<Integer> {
        final int depth;

        Leaves(int depth) {
            this.depth = depth;
        }

        @Override
        protected Integer compute() {
            if (depth == 0) {
                return 1;
            }
            var forked = new Leaves(depth - 1).fork();
            return new Leaves(depth - 1).compute() + forked.join();
        }
    }

    static final class Mailbox {
        private boolean isFull;

        synchronized long turn(boolean to) throws InterruptedException {
            while (isFull == to) {
                wait();
            }
            isFull = to;
            notifyAll();
            return 1;
        }
    }

    @Override
    void cases() throws Throwable {
        StampedLock stamped = new StampedLock();
        time("stamped-lock", () -> {
            long sum = 0;
            for (int i = 0; i < 300; i++) {
                stamped.unlockWrite(stamped.writeLock());
                long stamp = stamped.tryOptimisticRead();
                sum += ints[i] * count(stamped.validate(stamp));
            }
            return sum;
        });
        time("synchronisers", () -> {
            Semaphore permits = new Semaphore(0);
            CountDownLatch latch = new CountDownLatch(200);
            Phaser phaser = new Phaser(1);
            for (int i = 0; i < 200; i++) {
                permits.release(2);
                permits.acquire();
                latch.countDown();
                phaser.arriveAndAwaitAdvance();
            }
            latch.await();
            return permits.availablePermits() + phaser.getPhase();
        });
        time("accumulators", () -> {
            LongAccumulator greatest = new LongAccumulator(Math::max, 0);
            DoubleAdder total = new DoubleAdder();
            AtomicReference<Integer> latest = new AtomicReference<>(0);
            for (int i = 0; i < 300; i++) {
                greatest.accumulate(ints[i]);
                total.add(doubles[i]);
                latest.accumulateAndGet(i, Integer::sum);
            }
            return greatest.get() + total.longValue() + latest.get();
        });
        Map<String, Integer> cache = new ConcurrentHashMap<>();
        time("cache-hits", () -> {
            long sum = 0;
            for (String word : words) {
                sum += cache.computeIfAbsent(word, String::length) + cache.getOrDefault(word, 0);
            }
            return sum;
        });
        time("synchronized-wrappers", () -> {
            Map<String, String> map = Collections.synchronizedMap(new HashMap<>());
            List<String> list = Collections.synchronizedList(new ArrayList<>());
            for (int i = 0; i < 200; i++) {
                list.add(map.put(words[i], text));
            }
            return map.size() + list.size();
        });
        for (var kind : List.<Map.Entry<String, BlockingQueue<String>>>of(
                Map.entry("linked-blocking-queue", new LinkedBlockingQueue<>()),
                Map.entry("transfer-queue", new LinkedTransferQueue<>()),
                Map.entry("priority-blocking-queue", new PriorityBlockingQueue<>()))) {
            BlockingQueue<String> queue = kind.getValue();
            time(kind.getKey(), () -> {
                for (int i = 0; i < 100; i++) {
                    queue.put(words[i]);
                }
                List<String> drained = new ArrayList<>();
                queue.drainTo(drained);
                return drained.hashCode();
            });
        }
        List<ThreadLocal<int[]>> locals = Stream.generate(() -> ThreadLocal.withInitial(() -> ints)).limit(50).toList();
        time("many-thread-locals", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += locals.get(i % 50).get()[i];
            }
            return sum;
        });
        time("future-tasks", () -> {
            long sum = 0;
            for (int i = 0; i < 200; i++) {
                FutureTask<Integer> task = new FutureTask<>(words[i]::length);
                task.run();
                sum += task.get();
            }
            return sum;
        });
        time("pending-futures", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                CompletableFuture<String> first = new CompletableFuture<>();
                CompletableFuture<String> second = new CompletableFuture<>();
                CompletableFuture<Integer> both = first.thenCombine(second, String::compareTo);
                CompletableFuture<Void> all = CompletableFuture.allOf(both, first);
                first.complete(words[i]);
                second.complete(text);
                sum += both.join() + count(all.isDone());
            }
            return sum;
        });
        time("failed-futures", () -> {
            long sum = 0;
            for (int i = 0; i < 5; i++) {
                sum += CompletableFuture.completedFuture(words[i]).thenApply(Integer::valueOf).exceptionally(e -> 1)
                        .join();
            }
            return sum;
        });
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
        timer.setRemoveOnCancelPolicy(true);
        // An earlier task stays at the head of the queue, so that the others do not wake the timer's thread.
        timer.schedule(() -> {}, 1, TimeUnit.HOURS);
        time("cancel-timeouts", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                sum += count(timer.schedule(() -> {}, 2, TimeUnit.HOURS).cancel(false));
            }
            return sum;
        });
        timer.shutdownNow();
        ForkJoinPool forkJoin = new ForkJoinPool(1);
        time("fork-join", () -> forkJoin.submit(new Leaves(8)).get());
        forkJoin.shutdown();
        ExecutorService worker = Executors.newSingleThreadExecutor();
        time("async-round-trip", () -> CompletableFuture.supplyAsync(text::length, worker).get());
        Mailbox mailbox = new Mailbox();
        worker.submit(() -> {
            while (true) {
                mailbox.turn(false);
            }
        });
        time("wait-notify", () -> mailbox.turn(true));
        worker.shutdownNow();
    }
}
