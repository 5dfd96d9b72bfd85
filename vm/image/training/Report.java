import java.io.*;
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.regex.*;

/** Text, numbers and dates. */
public class Report {
    public static void main(String[] args) throws IOException {
        System.out.printf("%-10s %,8d %6.2f %x%n", "total", 1234567, Math.PI, 255);
        Matcher matcher = Pattern.compile("(?i)^(\\w+)\\s*=\\s*([0-9.]+|\"[^\"]*?\")\\b(?=;|$)").matcher("Width = 12.5;");
        System.out.println(matcher.find() ? Double.parseDouble(matcher.group(2)) : Float.NaN);
        System.out.println(String.join("|", "a, b,c".split(",\\s*")).toUpperCase().replaceAll("[AB]", "\u00e9\u20ac"));
        System.out.println(new BigDecimal("19.99").divide(BigDecimal.valueOf(3), MathContext.DECIMAL64));
        System.out.println(BigInteger.TWO.pow(200).mod(BigInteger.valueOf(1_000_003)));
        System.out.println(MessageFormat.format("{0} of {1}", 3, new DecimalFormat("#,##0.0").format(1e4)));
        System.out.println(new SimpleDateFormat("yyyy-MM-dd HH:mm").format(new Date()) + new Date());
        System.out.println(ZonedDateTime.now().plus(Duration.ofHours(5)).format(DateTimeFormatter.ISO_DATE_TIME));
        System.out.println(LocalDate.parse("2020-02-29").plusYears(1) + " " + Instant.now());
        System.out.println(Base64.getEncoder().encodeToString("text".getBytes(StandardCharsets.UTF_8)));
        System.out.println(new Scanner("12 apples").nextInt() + new StringTokenizer("a b").nextToken());

        Properties settings = new Properties();
        settings.load(new BufferedReader(new InputStreamReader(new ByteArrayInputStream("a=b".getBytes()))));
        StringWriter trace = new StringWriter();
        try {
            Integer.parseInt(settings.getProperty("a"));
        } catch (NumberFormatException e) {
            new IllegalStateException(e).printStackTrace(new PrintWriter(trace));
        }
        System.out.println(trace.toString().lines().count() + " " + System.getenv().containsKey("HOME"));
    }
}
