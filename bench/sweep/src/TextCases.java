import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Collator;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.Normalizer;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.UUID;
import java.util.regex.Pattern;

/** Strings, characters, encodings, regular expressions, formatting and time. */
final class TextCases extends Sweep {
    @Override
    void cases() throws Throwable {
        String copy = new String(text.toCharArray());
        String wideCopy = new String(wideText.toCharArray());
        String upper = text.toUpperCase();
        time("equals", () -> count(text.equals(copy)));
        time("equals-short", () -> {
            long sum = 0;
            for (String word : words) {
                sum += count(word.equals("word500"));
            }
            return sum;
        });
        time("equals-ignore-case", () -> count(text.equalsIgnoreCase(upper)));
        time("compare", () -> text.compareTo(copy));
        time("compare-short", () -> {
            long sum = 0;
            for (String word : words) {
                sum += word.compareTo("word500");
            }
            return sum;
        });
        time("compare-wide", () -> wideText.compareTo(wideCopy));
        time("compare-mixed", () -> text.compareTo(wideText) + 2 * wideText.compareTo(text));
        time("starts-with", () -> {
            long sum = 0;
            for (String word : words) {
                sum += count(word.startsWith("word1")) + count(word.endsWith("7"));
            }
            return sum;
        });
        time("index-of", () -> text.indexOf("word1000") + text.indexOf('z'));
        time("index-of-short", () -> {
            long sum = 0;
            for (String word : words) {
                sum += word.indexOf('5') + word.indexOf("d1");
            }
            return sum;
        });
        time("index-of-wide", () -> wideText.indexOf("word1000") + wideText.indexOf('z'));
        time("last-index-of", () -> text.lastIndexOf("word1000") + text.lastIndexOf('z'));
        time("substring", () -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += text.substring(i, i + (i & 15)).hashCode();
            }
            return sum;
        });
        time("char-at", () -> {
            long sum = 0;
            for (int i = 0; i < 3000; i++) {
                sum += text.charAt(i) + wideText.charAt(i);
            }
            return sum;
        });
        time("to-chars", () -> new String(text.toCharArray()).length());
        time("to-chars-wide", () -> new String(wideText.toCharArray()).length());
        time("case", () -> text.toUpperCase().toLowerCase().length());
        time("replace", () -> text.replace('w', 'x').replace("ord", "y").length());
        time("split-join", () -> String.join(",", text.split(" ")).length());
        time("strip-repeat", () -> {
            long sum = 0;
            for (String word : words) {
                sum += word.repeat(3).strip().length();
            }
            return sum;
        });
        time("intern", () -> {
            long sum = 0;
            for (String word : words) {
                sum += word.intern().length();
            }
            return sum;
        });
        time("builder", () -> {
            StringBuilder builder = new StringBuilder();
            for (int i = 0; i < 400; i++) {
                builder.append(words[i]).append(' ').append(i);
            }
            return builder.toString().length();
        });
        time("builder-chain", () -> {
            long sum = 0;
            for (int i = 0; i < 400; i++) {
                sum += new StringBuilder().append(words[i]).append('=').append(i).toString().length();
            }
            return sum;
        });
        time("builder-edit", () -> new StringBuilder(text).reverse().insert(5, "x").deleteCharAt(9).length());
        time("string-buffer", () -> {
            StringBuffer buffer = new StringBuffer();
            for (int i = 0; i < 1000; i++) {
                buffer.append('x');
            }
            return buffer.length();
        });
        time("concatenation", () -> {
            for (int i = 0; i < 400; i++) {
                escaped = words[i] + "=" + i;
            }
            return 0;
        });
        time("character-classes", () -> {
            long sum = 0;
            for (int i = 0; i < 3000; i++) {
                sum += count(Character.isLetter(text.charAt(i))) + count(Character.isWhitespace(text.charAt(i)));
            }
            return sum;
        });
        time("code-points", () -> wideText.codePoints().sum());
        for (Charset charset :
                List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16LE)) {
            String name = charset.name().toLowerCase();
            time(name, () -> new String(text.getBytes(charset), charset).length());
            time(name + "-wide", () -> new String(wideText.getBytes(charset), charset).length());
            time(name + "-buffers", () -> charset.decode(charset.encode(text)).length());
        }
        time("utf-8-short", () -> {
            long sum = 0;
            for (String word : words) {
                sum += new String(word.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
            }
            return sum;
        });
        String encoded = Base64.getEncoder().encodeToString(bytes);
        String mime = Base64.getMimeEncoder().encodeToString(bytes);
        time("base64-encode", () -> Base64.getEncoder().encode(bytes)[99]);
        time("base64-decode", () -> Base64.getDecoder().decode(encoded)[99]);
        time("base64-mime", () -> Base64.getMimeDecoder().decode(mime)[99]);
        time("hex", () -> HexFormat.of().formatHex(bytes, 0, 1000).length());
        time("url-encoding", () -> URLDecoder.decode(URLEncoder.encode(wideText, "UTF-8"), "UTF-8").length());
        time("uri", () -> URI.create("http://localhost:80/a/b/../c?d=e#f").normalize().hashCode());
        time("uuid", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += UUID.fromString(new UUID(longs[i], i).toString()).hashCode();
            }
            return sum;
        });
        time("integers", () -> {
            long sum = 0;
            for (int i = 0; i < 200; i++) {
                sum += Integer.parseInt(Integer.toString(ints[i])) + Long.parseLong(Long.toString(longs[i]));
            }
            return sum;
        });
        time("doubles", () -> {
            double sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += Double.parseDouble(Double.toString(doubles[i]));
            }
            return Math.round(sum);
        });
        time("format", () -> String.format("%d %s %.2f", 5, "x", 1.5).length());
        DecimalFormat decimal = new DecimalFormat("#,##0.00");
        time("decimal-format", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += decimal.format(doubles[i] * 1e6).length();
            }
            return sum;
        });
        time("message-format", () -> MessageFormat.format("{0} has {1} items", "list", 12).length());
        Pattern pattern = Pattern.compile("w(or)d(\\d+)5\\b");
        time("regex-find", () -> pattern.matcher(text).results().count());
        time("regex-replace", () -> text.replaceAll("[0-4]+", "#").length());
        time("regex-compile", () -> Pattern.compile("^([a-z0-9_.-]+)@([\\da-z.-]+)\\.(\\p{L}{2,6})$").flags());
        time("scanner", () -> new Scanner(text).tokens().count());
        Collator collator = Collator.getInstance(Locale.US);
        time("collator", () -> {
            long sum = 0;
            for (int i = 0; i < 20; i++) {
                sum += collator.compare(words[i], words[i + 1]);
            }
            return sum;
        });
        time("normalizer", () -> Normalizer.normalize(wideText, Normalizer.Form.NFKD).length());
        time("clocks", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(System.nanoTime() != 0) + count(System.currentTimeMillis() != 0);
            }
            return sum;
        });
        time("instant-now", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += count(Instant.now().getEpochSecond() > 0);
            }
            return sum;
        });
        ZoneId zone = ZoneId.of("Europe/Paris");
        time("zoned-time", () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += Instant.ofEpochSecond(ints[i]).atZone(zone).plusMonths(i).getDayOfYear();
            }
            return sum;
        });
        time("time-format", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += Instant.parse(Instant.ofEpochSecond(ints[i]).toString()).getEpochSecond();
            }
            return sum;
        });
        SimpleDateFormat dates = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss");
        time("date-format", () -> {
            long sum = 0;
            for (int i = 0; i < 10; i++) {
                sum += dates.parse(dates.format(new Date(ints[i] * 1000L))).getTime();
            }
            return sum;
        });
    }
}
