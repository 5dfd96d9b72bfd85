// The fields that the library marks @Contended share a cache line with no others.
// flags: --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

public class ContendedFields {
    static final int CACHE_LINE = 64;

    static long offsetOf(Field field) throws Exception {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Method offset = unsafe.getMethod("objectFieldOffset", Field.class);
        return (long) offset.invoke(unsafe.getMethod("getUnsafe").invoke(null), field);
    }

    static boolean isApart(Class<?> type, String prefix) throws Exception {
        for (Field marked : type.getDeclaredFields()) {
            for (Field other : type.getDeclaredFields()) {
                if (marked.getName().startsWith(prefix) && !other.getName().startsWith(prefix)
                        && !Modifier.isStatic(other.getModifiers())
                        && Math.abs(offsetOf(marked) - offsetOf(other)) < CACHE_LINE) {
                    return false;
                }
            }
        }
        return true;
    }

    static class Worker extends Thread {
        byte own;
    }

    public static void main(String[] args) throws Exception {
        Class<?> cell = Class.forName("java.util.concurrent.atomic.Striped64$Cell");
        Check.print("a class", offsetOf(cell.getDeclaredField("value")) >= CACHE_LINE);
        Check.print("a field", isApart(java.util.concurrent.ForkJoinPool.class, "ctl"));
        Check.print("a group", isApart(Thread.class, "threadLocalRandom"));
        long seed = offsetOf(Thread.class.getDeclaredField("threadLocalRandomSeed"));
        Check.print("a subclass", Math.abs(offsetOf(Worker.class.getDeclaredField("own")) - seed) >= CACHE_LINE);
    }
}
