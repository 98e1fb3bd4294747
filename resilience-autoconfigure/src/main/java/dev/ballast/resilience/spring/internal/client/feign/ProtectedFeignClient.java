package dev.ballast.resilience.spring.internal.client.feign;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.ClientTypes;
import dev.ballast.resilience.spring.internal.client.IoSupplier;
import dev.ballast.resilience.spring.internal.client.OutgoingRequest;
import dev.ballast.resilience.spring.internal.client.PrivateFields;
import dev.ballast.resilience.spring.internal.client.RecordedHistory;
import dev.ballast.resilience.spring.internal.client.RequestContent;
import dev.ballast.resilience.spring.internal.client.SendHistory;
import dev.ballast.resilience.spring.internal.client.policy.PolicyRequest;
import feign.Client;
import feign.Request;
import feign.RequestTemplate;
import feign.Response;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/** Sends each request of a protected call as a {@link ClientExchange}. It sits below Spring Cloud's load balancer, if any. */
record ProtectedFeignClient(FeignTransport transport, ClientExchangeFactory exchanges) implements Client {

    private static final String BALANCERS = "org.springframework.cloud.openfeign.loadbalancer.";
    private static final ThreadLocal<@Nullable Entered> ENTERED = new ThreadLocal<>();

    /** Returns the client to use instead. A load balancer is copied, or changed in place if a wrapper holds it. */
    static Client install(Client client, ClientExchangeFactory exchanges, ClientFindings findings) {
        UnaryOperator<Client> protect =
                inner -> new ProtectedFeignClient(new FeignTransport(inner, findings), exchanges);
        for (Client layer : FeignTransport.layersOf(client)) {
            if (layer instanceof ProtectedFeignClient) {
                return entering(client);
            }
            if (ClientTypes.namesOf(layer).noneMatch(name -> name.startsWith(BALANCERS))) {
                continue;
            }
            Client below = PrivateFields.read(layer, "delegate", Client.class);
            if (below instanceof ProtectedFeignClient) {
                return entering(client);
            }
            Client changed = below == null ? null : FeignTransport.withDelegate(client, layer, protect.apply(below));
            if (changed != null) {
                return entering(changed);
            }
            findings.notInstrumented(
                    layer.getClass().getName(),
                    "The client below it is out of reach, so a POST counts as sent even if there is no instance.",
                    "Let the JVM write final fields: --enable-final-field-mutation=ALL-UNNAMED.");
        }
        return protect.apply(client);
    }

    @Override
    public Response execute(Request request, Request.Options options) throws IOException {
        Scope current = Scope.currentInCall();
        if (current == null) {
            return transport.client().execute(request, options);
        }
        URI uri = uriOf(request);
        String method = request.httpMethod().name();
        Entered entered = ENTERED.get();
        // The template tells the request from one that a wrapper of the load balancer makes through another client.
        ClientExchange exchange = entered == null || entered.template != request.requestTemplate()
                ? exchanges.open(current, null, method, uri)
                : exchanges.open(current, entered.outgoing, method, uri, entered.service);
        return send(request, options, Objects.requireNonNull(exchange), current);
    }

    /** The part above the load balancer, which may send a request to several instances or to none. */
    private static Client entering(Client client) {
        return (request, options) -> {
            IoSupplier<Response> balancer = () -> client.execute(request, options);
            Scope scope = Scope.currentInCall();
            if (scope == null) {
                return balancer.get();
            }
            URI service = uriOf(request);
            OutgoingRequest outgoing =
                    new OutgoingRequest(scope, request.httpMethod().name(), service, request.body());
            return balancer.getWith(ENTERED, new Entered(outgoing, service, request.requestTemplate()));
        };
    }

    /** The scheme, host and port, which are plain even if {@link URI} would refuse the rest. */
    static URI addressOf(Request request) {
        String url = request.url();
        int end = url.indexOf("//") + 2;
        while (end < url.length() && "/?#".indexOf(url.charAt(end)) < 0) {
            end++;
        }
        try {
            return URI.create(url.substring(0, Math.min(end, url.length())));
        } catch (IllegalArgumentException e) {
            return URI.create("/");
        }
    }

    private static URI uriOf(Request request) {
        try {
            return URI.create(request.url());
        } catch (IllegalArgumentException e) {
            // Some of Feign's clients accept more than URI does.
            return URI.create("/" + DigestUtils.md5DigestAsHex(request.url().getBytes(StandardCharsets.UTF_8)));
        }
    }

    private Response send(Request request, Request.Options options, ClientExchange exchange, Scope scope)
            throws IOException {
        Map<String, Collection<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(request.headers());
        exchange.begin(
                name -> first(headers, name),
                (name, value) -> headers.put(name, List.of(value)),
                contentOf(request.body(), first(headers, "Content-Type"), exchange));
        Request marked = Request.create(
                request.httpMethod(),
                request.url(),
                headers,
                request.body(),
                request.charset(),
                request.requestTemplate());
        Request.Options shortened = new Request.Options(
                exchange.capTimeout(options.connectTimeoutMillis()),
                TimeUnit.MILLISECONDS,
                exchange.capTimeout(options.readTimeoutMillis()),
                TimeUnit.MILLISECONDS,
                options.isFollowRedirects());
        boolean write = ClientExchange.isWrite(request.httpMethod().name());
        RecordedHistory recorded = new RecordedHistory(write);
        SendHistory history = transport.historyOf(marked, options, recorded);
        // Only the policies of a host finish their scope when the body ends, which also removes this hook.
        boolean abortable = PolicyRequest.isAround(scope);
        if (abortable) {
            scope.onCancel(recorded.closer()::close);
        }
        try {
            Response response = recorded.record(() -> transport.client().execute(marked, shortened));
            exchange.answered(
                    response.status(), name -> first(response.headers(), name), response.headers()::forEach, history);
            Response limited = abortable ? AbortableBody.around(response, request, exchange, recorded) : response;
            return write && response.status() < 400 ? ConfirmingBody.around(limited, exchange) : limited;
        } catch (IOException e) {
            exchange.failed(e, history.unsent(e));
            if (exchange.mustAbort()) {
                throw exchange.abortReason(e);
            }
            throw e;
        }
    }

    private static RequestContent contentOf(
            byte @Nullable [] body, @Nullable String contentType, ClientExchange exchange) {
        if (body == null) {
            return RequestContent.EMPTY;
        }
        return exchange.needsContent(contentType, body.length)
                ? RequestContent.of(body, contentType)
                : RequestContent.UNKNOWN;
    }

    static @Nullable String first(Map<String, Collection<String>> headers, String name) {
        return headers.getOrDefault(name, List.of()).stream().findFirst().orElse(null);
    }

    /** A request as it entered the load balancer, when its host was still the name of a service. */
    private record Entered(
            OutgoingRequest outgoing, URI service, @Nullable RequestTemplate template) {}
}
