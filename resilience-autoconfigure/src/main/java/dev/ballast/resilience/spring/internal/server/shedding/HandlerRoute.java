package dev.ballast.resilience.spring.internal.server.shedding;

import dev.ballast.resilience.Importance;
import dev.ballast.resilience.annotation.ShedPriority;
import dev.ballast.resilience.internal.overload.limit.CallKind;
import dev.ballast.resilience.internal.scope.Route;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.MediaType;
import org.springframework.http.server.PathContainer;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.util.pattern.PathPattern;

/**
 * One path of a handler method.
 *
 * @param declared the pattern without the servlet's path, or null if this stands for requests that no handler takes
 * @param methods empty for all
 * @param kind what the shedder has learnt of its requests
 */
public record HandlerRoute(
        PathPattern pattern,
        @Nullable String declared,
        Set<String> methods,
        Importance importance,
        Streaming streaming,
        CallKind kind) {

    public static HandlerRoute of(
            PathPattern pattern,
            String declared,
            Set<RequestMethod> methods,
            Set<MediaType> produces,
            HandlerMethod handler) {
        return new HandlerRoute(
                pattern,
                declared,
                methods.stream().map(RequestMethod::name).collect(Collectors.toSet()),
                importanceOf(handler),
                Streaming.of(handler, produces),
                new CallKind());
    }

    public static Importance importanceOf(HandlerMethod handler) {
        ShedPriority priority = handler.getMethodAnnotation(ShedPriority.class);
        if (priority == null) {
            priority = AnnotatedElementUtils.findMergedAnnotation(handler.getBeanType(), ShedPriority.class);
        }
        return priority == null ? Importance.NORMAL : priority.value();
    }

    /** Whether it answers a request with that {@code Accept} header with a stream, which may stay silent for ever. */
    public boolean streamsFor(@Nullable String accept) {
        return streaming == Streaming.ALWAYS || (streaming == Streaming.IF_ASKED && Streaming.isNamedIn(accept));
    }

    /** Where a request counts that was meant for this handler, but never reached it. */
    public Route countedAs(String method) {
        return declared == null ? Route.UNMATCHED : Route.http(method, declared);
    }

    boolean matches(String method, PathContainer path) {
        return (methods.isEmpty() || methods.contains(method) || (method.equals("HEAD") && methods.contains("GET")))
                && pattern.matches(path);
    }
}
