import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.DataOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Buffers, streams, files, sockets, compression and serialisation. */
final class IoCases extends Sweep {
    record Point(int x, String label) implements Serializable {}

    @Override
    void cases() throws Throwable {
        ByteBuffer direct = ByteBuffer.allocateDirect(16384);
        ByteBuffer other = ByteBuffer.allocateDirect(16384);
        ByteBuffer heap = ByteBuffer.allocate(16384);
        time("direct-absolute", () -> {
            long sum = 0;
            for (int i = 0; i < 2000; i++) {
                sum += direct.putInt(4 * i, i).getInt(4 * i);
            }
            return sum;
        });
        time("heap-absolute", () -> {
            long sum = 0;
            for (int i = 0; i < 2000; i++) {
                sum += heap.putLong(8 * i, i).getLong(8 * i);
            }
            return sum;
        });
        time("direct-relative", () -> {
            long sum = 0;
            for (direct.clear(); direct.hasRemaining();) {
                sum += direct.get();
            }
            return sum;
        });
        FloatBuffer floats = ByteBuffer.allocateDirect(4000).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        time("view-relative", () -> {
            floats.clear();
            for (double x : doubles) {
                floats.put((float) x);
            }
            return floats.position();
        });
        ByteBuffer line = ByteBuffer.allocateDirect(4000);
        time("direct-search", () -> {
            long passed = 0;
            for (int i = 0; i < 4000 && line.get(i) != '\n'; i++) {
                passed++;
            }
            return passed;
        });
        time("char-array-writer", () -> {
            CharArrayWriter writer = new CharArrayWriter();
            for (int x : ints) {
                writer.write(x);
            }
            return writer.size();
        });
        time("heap-relative", () -> {
            for (heap.clear(); heap.hasRemaining();) {
                heap.putShort((short) 7);
            }
            return 0;
        });
        time("direct-copy-small", () -> {
            for (int i = 0; i < 200; i++) {
                direct.put(i, bytes, 0, 64);
            }
            return 0;
        });
        time("direct-copy-large", () -> direct.clear().put(bytes).position());
        time("buffer-to-buffer", () -> {
            for (int i = 0; i < 100; i++) {
                other.put(i, direct, 0, 100);
            }
            return 0;
        });
        int[] scratch = new int[1000];
        time("swapped-copy", () -> direct.clear().asIntBuffer().get(scratch).position());
        other.put(0, direct, 0, 16384);
        time("direct-mismatch", () -> direct.clear().mismatch(other));
        time("slices", () -> {
            long sum = 0;
            for (int i = 0; i < 200; i++) {
                sum += direct.slice(i, 100).duplicate().remaining();
            }
            return sum;
        });
        time("allocate-direct", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += ByteBuffer.allocateDirect(256).capacity();
            }
            return sum;
        });
        time("data-streams", () -> {
            ByteArrayOutputStream sink = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(sink));
            for (int i = 0; i < 400; i++) {
                out.writeInt(i);
                out.writeUTF(words[i]);
            }
            out.flush();
            return sink.size();
        });
        time("read-bytes", () -> {
            InputStream in = new BufferedInputStream(new ByteArrayInputStream(bytes, 0, 2000));
            long sum = 0;
            for (int next = in.read(); next >= 0; next = in.read()) {
                sum += next;
            }
            return sum;
        });
        byte[] lines = text.replace(' ', '\n').getBytes();
        time("read-lines",
                ()
                        -> new BufferedReader(new InputStreamReader(new ByteArrayInputStream(lines), "UTF-8"))
                                .lines()
                                .count());
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        time("print", () -> {
            for (String word : words) {
                nowhere.println(word);
            }
            return 0;
        });
        Path file = Files.write(Files.createTempFile("sweep", null), bytes);
        time("read-file", () -> Files.readAllBytes(file).length);
        time("file-attributes", () -> Files.size(file) + file.toFile().length());
        time("paths", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                sum += Path.of("/a/b", words[i]).resolve("../c").normalize().toString().length();
            }
            return sum;
        });
        try (RandomAccessFile opened = new RandomAccessFile(file.toFile(), "r")) {
            byte[] piece = new byte[64];
            time("file-reads", () -> {
                for (int i = 0; i < 20; i++) {
                    opened.seek(i);
                    opened.read(piece);
                }
                return 0;
            });
            time("channel-reads", () -> {
                long sum = 0;
                for (int i = 0; i < 20; i++) {
                    sum += opened.getChannel().read(direct.clear().limit(64), i);
                }
                return sum;
            });
            ByteBuffer mapped = opened.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, bytes.length);
            time("mapped", () -> {
                long sum = 0;
                for (int i = 0; i < 2000; i++) {
                    sum += mapped.getLong(8 * i);
                }
                return sum;
            });
        }
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket accepted = server.accept(); Selector selector = Selector.open()) {
            client.setTcpNoDelay(true);
            time("socket", () -> {
                client.getOutputStream().write(bytes, 0, 100);
                return accepted.getInputStream().readNBytes(100).length;
            });
            time("selector", () -> selector.wakeup().select());
        }
        time("gzip", () -> {
            ByteArrayOutputStream sink = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(sink)) {
                out.write(lines);
            }
            return new GZIPInputStream(new ByteArrayInputStream(sink.toByteArray())).readAllBytes().length;
        });
        List<Object> graph = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            graph.addAll(List.of(new Point(i, words[i]), new Date(i), doubles.clone(), BigDecimal.valueOf(i)));
        }
        time("serialise", () -> {
            ByteArrayOutputStream sink = new ByteArrayOutputStream();
            new ObjectOutputStream(sink).writeObject(graph);
            return ((List<?>) new ObjectInputStream(new ByteArrayInputStream(sink.toByteArray())).readObject()).size();
        });
    }
}
