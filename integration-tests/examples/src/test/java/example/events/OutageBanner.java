package example.events;

// snippet: class
import dev.ballast.resilience.spring.DegradationEvent;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
public class OutageBanner {
    private final Set<String> missing = ConcurrentHashMap.newKeySet();

    @EventListener
    public void on(DegradationEvent event) {
        if (event.active()) {
            missing.add(event.reason());
        } else {
            missing.remove(event.reason());
        }
    }

    /** What a page should tell its users is missing, such as "reviews". */
    public Set<String> missing() {
        return Set.copyOf(missing);
    }
}
// end snippet
