package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.IoSupplier;
import dev.ballast.resilience.spring.internal.client.OutgoingRequest;
import dev.ballast.resilience.spring.internal.client.policy.HostPipeline;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * A pair of interceptors around those of the application. The first runs them in the scope of an {@link OutgoingRequest},
 * and the last leaves that scope again to send the request itself. Outside a protected call the first applies
 * the policies of the host, if there are any. Otherwise they only pass the request on.
 */
final class InterceptorScope {

    private static final ThreadLocal<@Nullable OutgoingRequest> SENDING = new ThreadLocal<>();
    private static final String ATTRIBUTE = OutgoingRequest.class.getName();
    private static final ClientHttpRequestInterceptor FIRST = InterceptorScope::enter;
    private static final ClientHttpRequestInterceptor LAST = InterceptorScope::send;

    private InterceptorScope() {}

    /** A new list with the pair at its ends. It is empty if there is nothing to surround. */
    static List<ClientHttpRequestInterceptor> around(List<?> interceptors) {
        List<ClientHttpRequestInterceptor> all = new ArrayList<>();
        interceptors.forEach(each -> all.add((ClientHttpRequestInterceptor) each));
        all.removeIf(each -> each == FIRST || each == LAST);
        if (!all.isEmpty()) {
            all.add(0, FIRST);
            all.add(LAST);
        }
        return all;
    }

    /** A builder shares its list with the clients that it has built, and several threads may be building from it. */
    static void surround(List<ClientHttpRequestInterceptor> interceptors) {
        synchronized (interceptors) {
            List<ClientHttpRequestInterceptor> surrounded = around(interceptors);
            if (!surrounded.equals(interceptors)) {
                interceptors.clear();
                interceptors.addAll(surrounded);
            }
        }
    }

    static boolean surrounds(List<?> interceptors) {
        int last = interceptors.size() - 1;
        return last < 0 || (last > 1 && interceptors.lastIndexOf(FIRST) == 0 && interceptors.indexOf(LAST) == last);
    }

    /** The request whose interceptors this thread has just passed, if any. */
    static @Nullable OutgoingRequest sending() {
        return SENDING.get();
    }

    private static ClientHttpResponse enter(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        Scope scope = Scope.currentInCall();
        if (!HostPolicies.isProtected(scope)
                && request.getAttributes().get(RestRequest.POLICIES) instanceof HostPipeline host) {
            return new InterceptedRequest(host, request, body, execution).execute();
        }
        return scope == null ? execution.execute(request, body) : enterInCall(request, body, execution);
    }

    static ClientHttpResponse enterInCall(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        IoSupplier<ClientHttpResponse> interceptors = () -> execution.execute(request, body);
        Scope scope = Objects.requireNonNull(Scope.current());
        OutgoingRequest entered = new OutgoingRequest(scope, request.getMethod().name(), request.getURI(), body);
        request.getAttributes().put(ATTRIBUTE, entered);
        try {
            return interceptors.getIn(entered.interceptorScope());
        } finally {
            entered.interceptorScope().close();
        }
    }

    private static ClientHttpResponse send(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        IoSupplier<ClientHttpResponse> factory = () -> execution.execute(request, body);
        // An interceptor may go on in another thread, which has no scope, or with a new request, which has no
        // attributes.
        OutgoingRequest own = request.getAttributes().get(ATTRIBUTE) instanceof OutgoingRequest carried
                ? carried
                : OutgoingRequest.innermostAround(Scope.current());
        if (own == null) {
            return factory.get();
        }
        IoSupplier<ClientHttpResponse> marked = () -> factory.getWith(SENDING, own);
        return marked.getIn(own.scopeForSending(Scope.current()));
    }
}
