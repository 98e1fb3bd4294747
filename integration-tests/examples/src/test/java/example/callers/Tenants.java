package example.callers;

// snippet: class
import dev.ballast.resilience.spring.CallerPartition;
import io.micrometer.context.ContextRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
public class Tenants {
    /** A filter of yours sets this at the start of each request, and removes it at the end. */
    public static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    @Bean
    CallerPartition tenantPartition() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", CURRENT);
        return CURRENT::get;
    }
}
// end snippet
