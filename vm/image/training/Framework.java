import java.beans.Introspector;
import java.io.*;
import java.net.*;
import java.nio.charset.Charset;
import java.sql.*;
import java.text.Collator;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.helpers.DefaultHandler;

/** What frameworks and language runtimes look at as they start: beans, bundles, drivers, and the common failures. */
public class Framework {
    volatile int state;

    public static void main(String[] args) throws Exception {
        // Listing a class's members loads all that their signatures name.
        for (Class<?> type : List.of(Class.class, Runtime.class, System.class, File.class, String.class, Thread.class,
                URL.class, Socket.class, ResultSet.class, ProcessBuilder.class, Future.class, ThreadPoolExecutor.class)) {
            System.out.println(Introspector.getBeanInfo(type).getPropertyDescriptors().length + " "
                    + type.getDeclaredConstructors().length);
        }
        Object local = new Object() {};
        System.out.println(local.getClass().getEnclosingMethod() + " " + new InheritableThreadLocal<>().get());
        System.out.println(new PropertyResourceBundle(new ByteArrayInputStream("a=b".getBytes())).getString("a"));
        System.out.println(new String(new byte[] {65}, Charset.forName("latin2")) + Collator.getInstance().getStrength());
        System.out.println(DriverManager.drivers().count() + " " + new Timestamp(0).getTime());
        SAXParserFactory.newInstance().newSAXParser()
                .parse(new InputSource(new CharArrayReader("<bean id='a'/>".toCharArray())), new DefaultHandler());

        List<String> names = new ArrayList<>(List.of("one", "two"));
        System.out.println(names.listIterator().next() + Arrays.asList(1, 2).listIterator().next());
        Collections.unmodifiableMap(new ProcessBuilder().environment()).entrySet().iterator().forEachRemaining(Map.Entry::getKey);
        System.out.println(Stream.concat(names.stream(), new CopyOnWriteArraySet<>(names).stream())
                .filter(Pattern.compile("threes").asPredicate()).count());
        System.out.println(AtomicIntegerFieldUpdater.newUpdater(Framework.class, "state").get(new Framework())
                + new AtomicReferenceArray<>(2).length());

        // The verifier loads each exception that a class catches or throws.
        System.out.println(List.of(InstantiationException.class, java.lang.reflect.InvocationTargetException.class,
                ClassCastException.class, ObjectStreamException.class, java.text.ParseException.class,
                ConcurrentModificationException.class, ExceptionInInitializerError.class, TypeNotPresentException.class,
                UnsatisfiedLinkError.class, EmptyStackException.class, AbstractMethodError.class,
                StringIndexOutOfBoundsException.class, RejectedExecutionException.class, SocketException.class,
                java.nio.file.FileAlreadyExistsException.class, java.nio.channels.ClosedChannelException.class).size());
    }
}
