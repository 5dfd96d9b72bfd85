package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** A Netty echo server behind the JDK's TLS, on a free loopback port, and its clients in the same process. */
public final class NettyTls extends Workload {
    private static final int CLIENTS = 4;
    private static final int MESSAGES_PER_CLIENT = 500;
    private static final int LARGEST_MESSAGE = 1 << 15;

    private static final class Echo extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            context.writeAndFlush(message);
        }
    }

    private final class Client extends SimpleChannelInboundHandler<ByteBuf> {
        final CompletableFuture<Long> result = new CompletableFuture<>();
        private final Checksum sum = new Checksum();
        private final Rng rng;
        private int left = MESSAGES_PER_CLIENT;

        Client(long seed) {
            rng = new Rng(seed);
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            int size = 8 + rng.nextSkewed(LARGEST_MESSAGE - 8);
            context.writeAndFlush(context.alloc().buffer(size).writeBytes(payload, 0, size));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf reply) {
            sum.add(reply.getLong(reply.writerIndex() - 8));
            if (--left > 0) {
                channelActive(context);
            } else {
                context.close();
                result.complete(sum.value());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            result.completeExceptionally(cause);
        }
    }

    private final byte[] payload = new byte[LARGEST_MESSAGE];
    private final EventLoopGroup loops = new NioEventLoopGroup(2);
    private final SslContext clientTls;
    private final SocketAddress address;

    private NettyTls() throws Exception {
        Rng rng = new Rng(65);
        for (int i = 0; i < payload.length; i++) {
            payload[i] = (byte) rng.nextInt();
        }
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X509Certificate certificate = selfSigned(keys);
        clientTls = SslContextBuilder.forClient().sslProvider(SslProvider.JDK).trustManager(certificate).build();
        SslContext serverTls =
                SslContextBuilder.forServer(keys.getPrivate(), certificate).sslProvider(SslProvider.JDK).build();
        address = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class)
                .childHandler(pipeline(serverTls, Echo::new))
                .bind(InetAddress.getLoopbackAddress(), 0).sync().channel().localAddress();
    }

    private static X509Certificate selfSigned(KeyPair keys) throws Exception {
        AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
        V3TBSCertificateGenerator fields = new V3TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(1));
        fields.setIssuer(new X500Name("CN=localhost"));
        fields.setSubject(new X500Name("CN=localhost"));
        fields.setStartDate(new Time(new Date(0)));
        fields.setEndDate(new Time(new Date(System.currentTimeMillis() + TimeUnit.DAYS.toMillis(1))));
        fields.setSignature(algorithm);
        fields.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded()));
        TBSCertificate body = fields.generateTBSCertificate();
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(keys.getPrivate());
        signer.update(body.getEncoded());
        DERSequence signed = new DERSequence(new ASN1Encodable[] {body, algorithm, new DERBitString(signer.sign())});
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed.getEncoded()));
    }

    private static ChannelHandler pipeline(SslContext tls, Supplier<ChannelHandler> last) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(tls.newHandler(channel.alloc()), new LengthFieldPrepender(4),
                        new LengthFieldBasedFrameDecoder(2 * LARGEST_MESSAGE, 0, 4, 0, 4), last.get());
            }
        };
    }

    @Override
    protected void iterate(Checksum sum) throws Exception {
        List<Client> clients = new ArrayList<>();
        for (int seed = 1; seed <= CLIENTS; seed++) {
            Client client = new Client(seed);
            clients.add(client);
            new Bootstrap().group(loops).channel(NioSocketChannel.class).handler(pipeline(clientTls, () -> client))
                    .connect(address).sync();
        }
        for (Client client : clients) {
            sum.add(client.result.get());
        }
    }

    @Override
    protected void tearDown() {
        loops.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    public static void main(String[] args) throws Exception {
        new NettyTls().run(args);
        // Netty keeps a helper thread alive for a second after its last task.
        System.exit(0);
    }
}
