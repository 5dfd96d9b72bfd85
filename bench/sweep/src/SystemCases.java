import java.io.FileOutputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Short calls into the system and the native libraries: files, channels and compression. */
final class SystemCases extends Sweep {
    @Override
    void cases() throws Throwable {
        time("properties", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += System.getProperty("file.separator").length() + Integer.getInteger("sweep.absent", i)
                        + count(System.getenv("SWEEP_ABSENT") == null);
            }
            return sum;
        });
        SecureRandom secure = new SecureRandom();
        time("secure-random", () -> {
            byte[] token = new byte[256];
            secure.nextBytes(token);
            escaped = token;
            return 0;
        });
        time("calling-frame", () -> StackWalker.getInstance()
                .walk(frames -> frames.skip(1).findFirst()).get().getMethodName().length());
        compression();
        files();
        channels();
    }

    void compression() throws Throwable {
        byte[] message = Arrays.copyOf(text.getBytes(), 200);
        byte[] packed = new byte[400];
        byte[] unpacked = new byte[200];
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        Case deflate = () -> {
            deflater.reset();
            deflater.setInput(message);
            deflater.finish();
            return count(deflater.deflate(packed) > 0);
        };
        deflate.run();
        time("deflate-small", deflate);
        Inflater inflater = new Inflater();
        time("inflate-in-pieces", () -> {
            inflater.reset();
            inflater.setInput(packed);
            for (int done = 0; done < unpacked.length; ) {
                done += inflater.inflate(unpacked, done, 8);
            }
            return Arrays.hashCode(unpacked);
        });
    }

    void files() throws Throwable {
        Path folder = Files.createTempDirectory("sweep");
        Path archive = folder.resolve("archive.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (int i = 0; i < 10; i++) {
                Files.writeString(folder.resolve("file" + i), words[i]);
                out.putNextEntry(new ZipEntry("entry" + i));
                out.write(text.getBytes(), i, 300);
            }
        }
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            time("zip-entry", () -> {
                try (InputStream in = zip.getInputStream(zip.getEntry("entry7"))) {
                    return Arrays.hashCode(in.readAllBytes());
                }
            });
        }
        time("posix-attributes", () -> Files.readAttributes(archive, PosixFileAttributes.class).permissions().size());
        Path absent = folder.resolve("absent");
        time("missing-file", () -> count(Files.notExists(absent)) + count(absent.toFile().exists()));
        time("real-path", () -> count(archive.toRealPath().toString().equals(archive.toFile().getCanonicalPath())));
        time("list-folder", () -> {
            try (Stream<Path> entries = Files.list(folder)) {
                return entries.count() + folder.toFile().list().length;
            }
        });
        try (FileOutputStream out = new FileOutputStream(folder.resolve("log").toFile())) {
            time("file-writes", () -> {
                out.getChannel().position(0);
                for (int i = 0; i < 10; i++) {
                    out.write(bytes, i, 80);
                }
                return out.getChannel().position();
            });
        }
        time("open-channel", () -> {
            try (FileChannel channel = FileChannel.open(archive)) {
                return channel.read(ByteBuffer.allocate(64));
            }
        });
    }

    void channels() throws Throwable {
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        ByteBuffer heap = ByteBuffer.wrap(bytes, 0, 100).slice();
        ByteBuffer[] parts = {ByteBuffer.allocateDirect(20), ByteBuffer.allocateDirect(80)};
        ByteBuffer received = ByteBuffer.allocateDirect(100);
        Pipe pipe = Pipe.open();
        try (Pipe.SinkChannel sink = pipe.sink(); Pipe.SourceChannel source = pipe.source()) {
            time("pipe", () -> sink.write(heap.clear()) + source.read(received.clear()));
        }
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(loopback);
                SocketChannel client = SocketChannel.open(server.getLocalAddress());
                SocketChannel accepted = server.accept(); Selector selector = Selector.open()) {
            client.socket().setTcpNoDelay(true);
            SelectionKey key = accepted.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            time("gather-select-read", () -> {
                parts[0].clear();
                parts[1].clear();
                long sent = client.write(parts);
                for (received.clear(); received.position() < sent; accepted.read(received)) {
                    selector.select();
                    selector.selectedKeys().clear();
                }
                return sent;
            });
            time("interest-changes", () -> {
                key.interestOps(SelectionKey.OP_WRITE);
                long ready = selector.selectNow(selected -> {});
                key.interestOps(SelectionKey.OP_READ);
                return ready + selector.selectNow(selected -> {}) + accepted.read(received.clear());
            });
        }
        try (DatagramChannel channel = DatagramChannel.open().bind(loopback)) {
            time("datagram", () -> {
                channel.send(heap.clear(), channel.getLocalAddress());
                channel.receive(received.clear());
                return received.position();
            });
        }
    }
}
