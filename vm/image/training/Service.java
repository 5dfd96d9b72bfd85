import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.channels.Selector;
import java.util.UUID;
import java.util.logging.*;
import javax.xml.parsers.DocumentBuilderFactory;
import org.xml.sax.InputSource;

/** What a server sets up before it listens: logging, configuration, management and a selector. */
public class Service {
    public static void main(String[] args) throws Exception {
        Logger log = Logger.getLogger("service");
        log.setUseParentHandlers(false);
        log.addHandler(new StreamHandler(System.out, new SimpleFormatter()));
        log.info("starting " + UUID.randomUUID());

        InputSource settings = new InputSource(new StringReader("<server><home>file:/srv/a%20b</home></server>"));
        String home = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(settings)
                .getElementsByTagName("home").item(0).getTextContent();
        log.log(Level.INFO, "home {0}", URLDecoder.decode(URI.create(home).getRawPath(), "UTF-8"));
        log.info(ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
        log.info("up for " + ManagementFactory.getRuntimeMXBean().getUptime() + " in " + ProcessHandle.current().pid());
        try (Selector selector = Selector.open()) {
            log.info(selector.selectNow() + " ready at " + new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        }
    }
}
