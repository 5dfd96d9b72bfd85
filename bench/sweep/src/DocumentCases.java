import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Small documents and messages: XML, properties, serialised objects and log records. */
final class DocumentCases extends Sweep {
    static final class Counter extends DefaultHandler {
        long total;

        @Override
        public void startElement(String uri, String localName, String name, Attributes attributes) {
            total += name.length() + attributes.getLength();
        }
    }

    @Override
    void cases() throws Throwable {
        byte[] xml = IntStream.range(0, 15)
                .mapToObj(i -> "<item id='" + i + "'>" + words[i] + " &amp; more</item>")
                .collect(Collectors.joining("\n", "<items>", "</items>"))
                .getBytes(StandardCharsets.UTF_8);
        DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        time("dom", () -> builder.parse(new ByteArrayInputStream(xml)).getDocumentElement().getTextContent().length());
        SAXParser parser = SAXParserFactory.newInstance().newSAXParser();
        time("sax", () -> {
            Counter counter = new Counter();
            parser.parse(new ByteArrayInputStream(xml), counter);
            return counter.total;
        });
        XMLInputFactory readers = XMLInputFactory.newInstance();
        time("stax-read", () -> {
            long sum = 0;
            for (XMLStreamReader in = readers.createXMLStreamReader(new ByteArrayInputStream(xml)); in.hasNext(); ) {
                sum += in.next() == XMLStreamReader.CHARACTERS ? in.getText().length() : 1;
            }
            return sum;
        });
        XMLOutputFactory writers = XMLOutputFactory.newInstance();
        time("stax-write", () -> {
            StringWriter sink = new StringWriter();
            XMLStreamWriter out = writers.createXMLStreamWriter(sink);
            for (int i = 0; i < 15; i++) {
                out.writeStartElement("item");
                out.writeAttribute("name", words[i]);
                out.writeCharacters("this & that");
            }
            out.writeEndDocument();
            out.close();
            return sink.toString().hashCode();
        });
        Document document = builder.parse(new ByteArrayInputStream(xml));
        XPathExpression path = XPathFactory.newInstance().newXPath().compile("/items/item[@id='9']");
        time("xpath", () -> path.evaluate(document).hashCode());
        Transformer identity = TransformerFactory.newInstance().newTransformer();
        time("dom-write", () -> {
            StringWriter sink = new StringWriter();
            identity.transform(new DOMSource(document), new StreamResult(sink));
            return sink.toString().hashCode();
        });
        String settings = IntStream.range(0, 50).mapToObj(i -> "app." + words[i] + " = " + i + "\n")
                .collect(Collectors.joining());
        time("properties", () -> {
            Properties properties = new Properties();
            properties.load(new StringReader(settings));
            return properties.stringPropertyNames().hashCode();
        });
        Map<String, Object> message = new HashMap<>(Map.of("name", words[0], "id", longs[0], "level", Level.INFO));
        time("serialise-small", () -> {
            ByteArrayOutputStream sink = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(sink)) {
                out.writeObject(message);
            }
            return count(message.equals(
                    new ObjectInputStream(new ByteArrayInputStream(sink.toByteArray())).readObject()));
        });
        ObjectOutputStream open = new ObjectOutputStream(OutputStream.nullOutputStream());
        time("serialise-primitives", () -> {
            open.writeObject(ints);
            open.writeObject(longs);
            open.writeObject(wideText);
            open.reset();
            return 0;
        });
        Logger quiet = Logger.getAnonymousLogger();
        time("logging-disabled", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                String word = words[i];
                quiet.log(Level.FINE, "{0} of {1}", new Object[] {word, i});
                quiet.finer(() -> "saw " + word);
                sum += count(quiet.isLoggable(Level.WARNING));
            }
            return sum;
        });
        SimpleFormatter formatter = new SimpleFormatter();
        time("log-parameters", () -> {
            LogRecord record = new LogRecord(Level.INFO, "{0} took {1} ms");
            record.setParameters(new Object[] {words[0], 12});
            return formatter.formatMessage(record).hashCode();
        });
    }
}
