package example.httpclients;

import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;

// snippet: interface
@Dependency("reviews")
public interface Reviews {
    @GetExchange("/reviews/{sku}/summary")
    @Retryable
    @Degradable(fallback = "none")
    String summaryOf(@PathVariable("sku") String sku);

    default String none() {
        return "No reviews";
    }
}
// end snippet
