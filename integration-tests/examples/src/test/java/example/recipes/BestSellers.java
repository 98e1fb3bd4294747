package example.recipes;

// snippet: class
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.annotation.TimeLimit;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;

@Service
@Dependency("best-sellers")
public class BestSellers {
    private static final String TOP_TEN =
            "select sku from sale where category = ? group by sku order by sum(quantity) desc limit 10";

    private final JdbcTemplate jdbc;

    public BestSellers(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @TimeLimit(attempt = "1s") // cancels the statement
    @Bulkhead // limits how many of these queries run at once
    @ServeStale(ifError = "1h", shared = true) // on failure: the last good list, the same for all users
    @Degradable // failing that: an empty list
    public List<String> in(String category) {
        return jdbc.queryForList(TOP_TEN, String.class, category);
    }
}
// end snippet
