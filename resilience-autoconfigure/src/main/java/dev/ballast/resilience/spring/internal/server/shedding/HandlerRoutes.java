package dev.ballast.resilience.spring.internal.server.shedding;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Finds a request's route from its method and path alone. Spring's own lookup may read the body, and writes to the
 * request and the response. This one serves the shedder, and names the requests that reach no handler.
 */
public final class HandlerRoutes implements SmartInitializingSingleton {

    private static final Comparator<HandlerRoute> BEST_FIRST = Comparator.comparing(
                    HandlerRoute::pattern, PathPattern.SPECIFICITY_COMPARATOR)
            .thenComparing(route -> route.methods().isEmpty())
            .thenComparing(HandlerRoute::importance);

    private final Supplier<List<HandlerRoute>> source;
    private volatile List<HandlerRoute> all = List.of();
    /** For requests that no annotated handler takes. */
    private final HandlerRoute other = new HandlerRoute(
            PathPatternParser.defaultInstance.parse("/**"),
            null,
            Set.of(),
            Importance.NORMAL,
            Streaming.NEVER,
            new CallKind());

    public HandlerRoutes(Supplier<List<HandlerRoute>> source) {
        this.source = source;
    }

    /** Filters are made before the controllers. */
    @Override
    public void afterSingletonsInstantiated() {
        all = source.get().stream().sorted(BEST_FIRST).toList();
    }

    /** @param start where the part below the context path starts in {@code path} */
    public HandlerRoute find(String method, String path, int start) {
        PathContainer parsed;
        try {
            parsed = PathContainer.parsePath(path.substring(Math.min(start, path.length())));
        } catch (IllegalArgumentException badEscape) {
            return other;
        }
        for (HandlerRoute route : all) {
            if (route.matches(method, parsed)) {
                return route;
            }
        }
        return other;
    }
}
