import com.sun.tools.attach.VirtualMachine;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** As Target, with planted things for heap dumps and reports to find. */
public class Leak {
    static class Base {
        int number = -2;
    }

    static final class Sample extends Base {
        boolean truth = true;
        byte small = -3;
        char letter = '\u20ac';
        short medium = -4;
        float single = 1.5f;
        long large = -5L << 40;
        double precise = -0.25;
        long[] longs = new long[100_000];
        char[] chars = {'a', '\u20ac'};
        Object[] objects = {null, this};
    }

    static final class OnStack {}

    static final class Garbage {}

    static final class Stuck {
        static final CountDownLatch entered = new CountDownLatch(1);
        static final CountDownLatch released = new CountDownLatch(1);

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() throws InterruptedException {
            entered.countDown();
            released.await();
        }
    }

    static final List<Object> kept = new ArrayList<>();
    static long counter = 1L << 50;
    static Object sink;

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            obey(args[0]);
            return;
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        OnStack local = new OnStack();
        for (String word = "start"; word != null; word = input.readLine()) {
            obey(word);
            System.out.println("done");
        }
        sink = local;
    }

    static void obey(String word) throws Exception {
        switch (word) {
            case "start" -> {}
            case "plant" -> {
                Sample sample = new Sample();
                sample.longs[99_999] = 7;
                kept.add(sample);
                kept.add(Proxy.newProxyInstance(new URLClassLoader("planted", new URL[0], Leak.class.getClassLoader()),
                        new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null));
                sink = new Garbage();
                sink = null;
            }
            case "fill" -> {
                for (int i = 0; i < 70; i++) kept.add(new double[1 << 17]);
            }
            case "litter" -> {
                Thread thread = new Thread(() -> {
                    for (;;) sink = new Garbage();
                });
                thread.setDaemon(true);
                thread.start();
            }
            case "block finalizers" -> {
                for (int i = 0; i < 5; i++) sink = new Stuck();
                sink = null;
                System.gc();
                Stuck.entered.await();
            }
            case "release finalizers" -> Stuck.released.countDown();
            case "exhaust" -> {
                for (int round = 0; round < 2; round++) {
                    try {
                        for (;;) kept.add(new int[10_000]);
                    } catch (OutOfMemoryError e) {
                        kept.clear();
                        System.out.println("caught " + e.getMessage());
                    }
                }
            }
            default -> printBeansOf(word);
        }
    }

    /** Connects as jconsole does. */
    static void printBeansOf(String pid) throws Exception {
        JMXServiceURL address = new JMXServiceURL(VirtualMachine.attach(pid).startLocalManagementAgent());
        try (JMXConnector connector = JMXConnectorFactory.connect(address)) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            for (var bean : ManagementFactory.getPlatformMXBeans(server, GarbageCollectorMXBean.class)) {
                System.out.println(bean.getName() + "=" + bean.getCollectionCount());
            }
            for (var bean : ManagementFactory.getPlatformMXBeans(server, MemoryPoolMXBean.class)) {
                System.out.println(bean.getName() + "=" + bean.getUsage().getUsed());
            }
        }
    }
}
