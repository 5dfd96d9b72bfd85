import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.Socket;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Starts Tomcat on a loopback port, asks it for one page, and exits. */
public class FirstResponse {
    private static final String HOST = "127.0.0.1";

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", HOST);
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "page", new HttpServlet() {
            @Override
            protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                response.getWriter().print("ready");
            }
        });
        context.addServletMappingDecoded("/", "page");
        tomcat.start();
        try (Socket socket = new Socket(HOST, tomcat.getConnector().getLocalPort())) {
            socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes());
            System.exit(new String(socket.getInputStream().readAllBytes()).endsWith("ready") ? 0 : 1);
        }
    }
}
