package libraries;

import harness.Checksum;
import harness.Rng;
import harness.Workload;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.Function;

/** SQLite in memory through its JDBC driver: many short JNI calls, and calls back into a Java function. */
public final class Sqlite extends Workload {
    private static final class Vowels extends Function {
        @Override
        protected void xFunc() throws SQLException {
            result((int) value_text(0).chars().filter(letter -> "aeiou".indexOf(letter) >= 0).count());
        }
    }

    private final String[] words = new Rng(66).nextWords(2000);

    @Override
    protected void iterate(Checksum sum) throws SQLException {
        Rng rng = new Rng(67);
        try (Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = database.createStatement()) {
            Function.create(database, "vowels", new Vowels());
            database.setAutoCommit(false);
            statement.execute("create table sales(item text, count integer, price real, code blob)");
            PreparedStatement insert = database.prepareStatement("insert into sales values(?, ?, ?, ?)");
            for (int i = 0; i < 25_000; i++) {
                insert.setString(1, words[rng.nextSkewed(words.length)]);
                insert.setInt(2, rng.nextInt(100));
                insert.setDouble(3, rng.nextDouble());
                insert.setBytes(4, new byte[rng.nextInt(20) + 1]);
                insert.executeUpdate();
            }
            for (int pass = 0; pass < 2; pass++) {
                ResultSet rows = statement.executeQuery("select *, vowels(item) from sales");
                while (rows.next()) {
                    sum.add(rows.getString(1));
                    sum.add(rows.getLong(2) + rows.getBytes(4).length + rows.getInt(5));
                    sum.addExact(rows.getDouble(3));
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new Sqlite().run(args);
    }
}
