package dev.ballast.resilience.spring.internal.client.reactive;

import dev.ballast.resilience.internal.scope.Scope;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Hooks;

/**
 * The scope in which a request was put together. Under Reactor's automatic context propagation, {@code toFuture()} and
 * {@code subscribe()} clear the thread's scope before any filter runs, since their context has none.
 */
record AssemblyScope(Scope scope, Thread thread) {

    private static final String ATTRIBUTE = AssemblyScope.class.getName();

    static void note(WebClient.RequestHeadersSpec<?> request) {
        Scope scope = Hooks.isAutomaticContextPropagationEnabled() ? Scope.current() : null;
        if (scope != null) {
            request.attribute(ATTRIBUTE, new AssemblyScope(scope, Thread.currentThread()));
        }
    }

    /** Null unless the same thread sends it while that scope lasts, which is when the thread would still have had it. */
    static @Nullable Scope of(ClientRequest request) {
        return request.attributes().get(ATTRIBUTE) instanceof AssemblyScope noted
                        && noted.thread.equals(Thread.currentThread())
                        && !noted.scope.ended()
                ? noted.scope
                : null;
    }
}
