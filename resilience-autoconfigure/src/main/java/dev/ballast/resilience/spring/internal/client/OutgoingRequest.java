package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.scope.RepeatableScope;
import dev.ballast.resilience.internal.scope.Scope;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;
import org.springframework.util.DigestUtils;

/**
 * A request as the application made it, on its way through interceptors, filters or a load balancer. These may send it
 * several times, or rewritten, and each time is a {@link ClientExchange} of the call. Whatever else they do, such as fetching
 * a token, runs in {@link #interceptorScope()} and is no effect of the call.
 */
public final class OutgoingRequest {

    private static final int MOST_DETOURS = 16;

    private final Scope scope;
    private final String method;
    private final URI uri;
    private final byte @Nullable [] body;
    private final RepeatableScope interceptorScope;
    private final List<ClientExchange> detours = new CopyOnWriteArrayList<>();
    private final AtomicBoolean failedBefore = new AtomicBoolean();
    private volatile @Nullable SentWrite lastWrite;

    /** The body is null if it is not at hand. */
    public OutgoingRequest(Scope scope, String method, URI uri, byte @Nullable [] body) {
        this.scope = scope;
        this.method = method;
        this.uri = uri;
        this.body = body;
        this.interceptorScope = new RepeatableScope(scope, this);
    }

    /** The request whose interceptors are running around a scope, if any. */
    public static @Nullable OutgoingRequest innermostAround(@Nullable Scope at) {
        return at == null
                ? null
                : CollectionUtils.firstElement(RepeatableScope.purposesAround(at, OutgoingRequest.class));
    }

    /** The writes whose interceptors are running around a scope, innermost first. */
    static List<OutgoingRequest> writesAround(Scope at) {
        return RepeatableScope.purposesAround(at, OutgoingRequest.class).stream()
                .filter(request -> ClientExchange.isWrite(request.method))
                .toList();
    }

    /** On Spring 6, a second request down one chain skips the remaining interceptors, so it is known only by its path. */
    static List<OutgoingRequest> sentAgainAround(Scope at, String method, URI target) {
        List<OutgoingRequest> around = RepeatableScope.purposesAround(at, OutgoingRequest.class);
        around.removeIf(request ->
                !request.method.equals(method) || !pathOf(request.uri).equals(pathOf(target)));
        return around;
    }

    /** The scope for its interceptors, to be closed when they have finished. */
    public RepeatableScope interceptorScope() {
        return interceptorScope;
    }

    /** The scope in which to send it: the application's, unless an interceptor has opened one of its own around it. */
    public Scope scopeForSending(@Nullable Scope current) {
        return current == null || current == interceptorScope || !current.isWithin(interceptorScope) ? scope : current;
    }

    /** As the application gave it: before a load balancer, its host is the name of a service. */
    URI uri() {
        return uri;
    }

    /** The scope in which the application made it. */
    Scope scope() {
        return scope;
    }

    /**
     * Whether a write that one of its interceptors makes through another client is this very request, sent again or to
     * another address. In doubt it is.
     */
    boolean isRepeatedBy(URI other, String digest) {
        String path = pathOf(uri);
        String otherPath = pathOf(other);
        boolean prefixed = Math.min(path.length(), otherPath.length()) > 1
                && (path.endsWith(otherPath) || otherPath.endsWith(path));
        return prefixed
                || path.equals(otherPath)
                || (body != null
                        && body.length > 0
                        && DigestUtils.md5DigestAsHex(body).equals(digest));
    }

    /**
     * Notes a write that went down its own chain of interceptors. If the application asked for no write and this one has
     * another path, it is either the request rewritten or a detour, such as a login. If {@link #reading()} follows, it was
     * a detour.
     */
    boolean mayBeDetour(ClientExchange write, URI target) {
        return !ClientExchange.isWrite(method)
                && !pathOf(uri).equals(pathOf(target))
                && detours.size() < MOST_DETOURS
                && detours.add(write);
    }

    /** The read that the application asked for is being sent, so the writes before it were detours and have no effect. */
    void reading() {
        detours.forEach(ClientExchange::noEffect);
        detours.clear();
    }

    /** Notes that a try has failed. Returns whether one had failed before, so that this one was a retry. */
    boolean failedAgain() {
        return failedBefore.getAndSet(true);
    }

    /** The key with which an equal request was last sent for this one, if any. */
    @Nullable
    String keyOfRepeat(Object request) {
        SentWrite last = lastWrite;
        return last != null && last.request.equals(request) ? last.key : null;
    }

    void sentWithKey(Object request, String key) {
        lastWrite = new SentWrite(request, key);
    }

    private static String pathOf(URI uri) {
        return Objects.toString(uri.getRawPath(), "");
    }

    private record SentWrite(Object request, String key) {}
}
