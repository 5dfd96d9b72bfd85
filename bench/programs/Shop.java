import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/**
 * Tomcat on a free loopback port, which it writes to the file `port`. It answers "done" to each line until its input ends.
 * Baskets live in a bounded cache, long enough to be promoted and die old.
 */
@SuppressWarnings("serial")
public class Shop extends HttpServlet {
    record Item(String name, int price) {}

    static final int CACHED_BASKETS = 20_000;

    private final Map<Integer, List<Item>> baskets = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Integer, List<Item>> eldest) {
            return size() > CACHED_BASKETS;
        }
    };

    private synchronized List<Item> basket(int id) {
        return baskets.computeIfAbsent(id, key -> IntStream.range(0, 20).mapToObj(i -> new Item("item" + i, id + i)).toList());
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int id = Integer.parseInt(request.getParameter("basket"));
        List<Item> items = basket(id);
        response.setContentType("text/html;charset=UTF-8");
        response.getWriter().printf("<h1>%d</h1>%s<b>%d</b>", id,
                items.stream().map(item -> "<li>" + item).collect(Collectors.joining()), items.stream().mapToInt(Item::price).sum());
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.WARNING);
        Tomcat tomcat = new Tomcat();
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", "127.0.0.1");
        tomcat.setConnector(connector);
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", new Shop());
        context.addServletMappingDecoded("/", "shop");
        tomcat.start();
        Files.writeString(Path.of("port"), Integer.toString(connector.getLocalPort()));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        do {
            System.out.println("done");
        } while (input.readLine() != null);
        System.exit(0);
    }
}
