import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.text.BreakIterator;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Making and reading text: concatenation, scripts beyond Latin-1, coders, amounts and dates. */
final class FormatCases extends Sweep {
    @Override
    void cases() throws Throwable {
        String cyrillic = text.substring(0, 1000).replace("word", "\u0441\u043b\u043e\u0432");
        String accented = text.substring(0, 1000).replace('o', '\u00f6');
        time("concatenate-mixed", () -> {
            for (int i = 0; i < 100; i++) {
                escaped = "id=" + longs[i] + ", ok=" + (ints[i] > 0) + ", name=" + words[i] + '\u20ac' + (byte) i;
            }
            return 0;
        });
        time("concatenate-growing", () -> {
            String joined = "";
            for (int i = 0; i < 100; i++) {
                joined += words[i];
            }
            return joined.length();
        });
        time("buffer-chain", () -> {
            for (int i = 0; i < 200; i++) {
                escaped = new StringBuffer(words[i]).append(':').append(i).append(words[i + 1]).toString();
            }
            return 0;
        });
        StringBuilder reused = new StringBuilder();
        time("append-ranges", () -> {
            reused.setLength(0);
            for (int i = 0; i < 200; i++) {
                reused.append(text, i, i + 20).append(longs[i] >> 40);
            }
            return reused.length();
        });
        time("escape-wide", () -> {
            StringBuilder out = new StringBuilder();
            for (int i = 0; i < cyrillic.length(); i++) {
                char each = cyrillic.charAt(i);
                switch (each) {
                    case ' ' -> out.append("&nbsp;");
                    case '<', '>', '&' -> out.append("&#").append((int) each).append(';');
                    default -> out.append(each);
                }
            }
            return out.toString().hashCode();
        });
        time("case-wide", () -> cyrillic.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT).hashCode());
        time("search-wide", () -> cyrillic.indexOf("\u0441\u043b\u043e\u04321000") + cyrillic.indexOf('\u044f')
                + cyrillic.lastIndexOf('\u044f'));
        char[] piece = new char[32];
        time("get-chars-short", () -> {
            for (int i = 0; i < 200; i++) {
                text.getChars(i, i + 12, piece, 0);
                cyrillic.getChars(i, i + 12, piece, 12);
                escaped = new String(piece, i & 1, 12);
            }
            return 0;
        });
        time("digits-and-case", () -> {
            long sum = 0;
            for (char each : accented.toCharArray()) {
                sum += count(Character.isDigit(each)) + count(Character.isUpperCase(each))
                        + count(Character.isLowerCase(each)) + Character.digit(each, 16);
            }
            return sum;
        });
        time("headers", () -> {
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (StringTokenizer tokens = new StringTokenizer(text.substring(0, 400)); tokens.hasMoreTokens(); ) {
                headers.put(tokens.nextToken(), text);
            }
            return headers.size();
        });
        Pattern route = Pattern.compile("/(?:users|orders)/(?<id>\\w+?)(?:\\.json|/edit)?", Pattern.CASE_INSENSITIVE);
        time("regex-match", () -> {
            long sum = 0;
            for (int i = 0; i < 30; i++) {
                var matcher = route.matcher("/Orders/" + words[i] + ".json");
                sum += matcher.matches() ? matcher.group("id").length() : 0;
            }
            return sum;
        });
        BreakIterator breaks = BreakIterator.getWordInstance(Locale.US);
        time("word-breaks", () -> {
            long sum = 0;
            for (breaks.setText(text.substring(0, 300)); breaks.next() != BreakIterator.DONE; ) {
                sum += breaks.current();
            }
            return sum;
        });
        for (String name : List.of("us-ascii", "windows-1252", "utf-16", "shift_jis")) {
            Charset charset = Charset.forName(name);
            time(name, () -> new String(text.getBytes(charset), charset).length());
        }
        time("utf-8-accents", () -> new String(accented.getBytes("UTF-8"), "UTF-8").length());
        CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        CharBuffer chars = CharBuffer.allocate(4000);
        CharBuffer source = CharBuffer.wrap(text.toCharArray());
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(4000), ByteBuffer.allocateDirect(4000))) {
            time(buffer.isDirect() ? "coders-direct" : "coders-heap", () -> {
                encoder.reset().encode(source.clear(), buffer.clear(), true);
                decoder.reset().decode(buffer.flip(), chars.clear(), true);
                return chars.position();
            });
        }
        time("radixes", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                sum += Long.parseUnsignedLong(Long.toHexString(longs[i]), 16) + Integer.toString(ints[i], 36).length();
            }
            return sum;
        });
        time("amounts", () -> {
            BigDecimal total = BigDecimal.ZERO;
            BigDecimal rate = new BigDecimal("1.0825");
            for (int i = 0; i < 40; i++) {
                BigDecimal price = new BigDecimal((ints[i] >>> 16) + ".90");
                total = total.add(price.divide(rate, 2, RoundingMode.HALF_EVEN).max(BigDecimal.TEN));
                escaped = total.stripTrailingZeros().toPlainString();
            }
            return total.hashCode();
        });
        time("decimal-of-double", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += Double.hashCode(new BigDecimal(doubles[i]).setScale(6, RoundingMode.HALF_UP).doubleValue());
            }
            return sum;
        });
        BigInteger big = new BigInteger(1, bytes, 0, 200);
        time("big-square-bytes", () -> new BigInteger(big.pow(2).toByteArray()).hashCode());
        time("currency", () -> NumberFormat.getCurrencyInstance(Locale.GERMANY).format(doubles[0] * 1e6).hashCode());
        time("date-patterns", () -> {
            long sum = 0;
            for (int i = 0; i < 4; i++) {
                OffsetDateTime moment = Instant.ofEpochSecond(ints[i]).atOffset(ZoneOffset.UTC);
                DateTimeFormatter pattern = DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss.SSS xx", Locale.US);
                sum += OffsetDateTime.parse(pattern.format(moment), pattern).toEpochSecond();
            }
            return sum;
        });
        time("date-arithmetic", () -> {
            long sum = 0;
            for (int i = 0; i < 50; i++) {
                LocalDate day = LocalDate.ofEpochDay(ints[i] >>> 17);
                LocalDate due = day.plusWeeks(i).with(TemporalAdjusters.lastDayOfMonth());
                sum += Period.between(day, due).getDays()
                        + Duration.between(day.atStartOfDay(), due.atTime(9, 30)).toMinutes();
            }
            return sum;
        });
        time("calendar", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("America/New_York"), Locale.US);
                calendar.setTimeInMillis(ints[i] * 1000L);
                calendar.add(Calendar.MONTH, i);
                sum += calendar.get(Calendar.WEEK_OF_YEAR);
            }
            return sum;
        });
    }
}
