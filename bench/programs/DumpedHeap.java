import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.source.util.JavacTask;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** Fills its heap and dumps it: FILE orders COUNT, FILE list COUNT, or FILE javac SOURCE. */
public class DumpedHeap {
    record Customer(String name, List<Order> orders) {}

    record Order(Customer customer, String note) {}

    record Link(Link next) {}

    static Object kept;

    /** Five objects an order, which both the map and a customer refer to. */
    static Map<Long, Order> orders(int count) {
        Customer[] customers = new Customer[count / 50];
        for (int i = 0; i < customers.length; i++) customers[i] = new Customer("customer " + i, new ArrayList<>());
        Map<Long, Order> orders = new HashMap<>();
        for (long i = 0; i < count; i++) {
            Customer customer = customers[(int) (i * 7919 % customers.length)];
            Order order = new Order(customer, "leave the parcel with the neighbour at number " + i);
            customer.orders.add(order);
            orders.put(i, order);
        }
        return orders;
    }

    static Link list(int count) {
        Link head = null;
        for (int i = 0; i < count; i++) head = new Link(head);
        return head;
    }

    static JavacTask javac(String source) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(source);
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, null, null, files);
        task.analyze();
        return task;
    }

    public static void main(String[] args) throws Exception {
        kept = switch (args[1]) {
            case "orders" -> orders(Integer.parseInt(args[2]));
            case "list" -> list(Integer.parseInt(args[2]));
            default -> javac(args[2]);
        };
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
    }
}
