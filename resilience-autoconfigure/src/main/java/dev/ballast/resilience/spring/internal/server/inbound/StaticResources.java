package dev.ballast.resilience.spring.internal.server.inbound;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a request for a static resource by the handler that it reached. */
public final class StaticResources {

    // By name: some are not public, and an application has at most one of the two stacks.
    private static final Set<String> HANDLERS = Set.of(
            "org.springframework.web.servlet.resource.ResourceHttpRequestHandler",
            "org.springframework.web.servlet.resource.DefaultServletHttpRequestHandler",
            "org.springframework.web.servlet.function.ResourceHandlerFunction",
            "org.springframework.web.reactive.resource.ResourceWebHandler",
            "org.springframework.web.reactive.function.server.ResourceHandlerFunction");

    private static final ClassValue<Boolean> SERVES_FILES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            Class<?> parent = type.getSuperclass();
            return HANDLERS.contains(type.getName()) || (parent != null && get(parent));
        }
    };

    private StaticResources() {}

    /**
     * Whether the request was for a static resource. The resource handler also gets every path that nothing else
     * serves, so a 404 counts only if the path has a file extension.
     */
    public static boolean served(@Nullable Object handler, String path, int status) {
        return areServedBy(handler) && (status != 404 || path.lastIndexOf('.') > path.lastIndexOf('/'));
    }

    public static boolean areServedBy(@Nullable Object handler) {
        return handler != null && SERVES_FILES.get(handler.getClass());
    }
}
