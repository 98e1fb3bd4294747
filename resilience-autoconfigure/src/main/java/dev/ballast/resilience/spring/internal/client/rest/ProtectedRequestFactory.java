package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.spring.internal.client.ClientExchange;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientFindings;
import dev.ballast.resilience.spring.internal.client.policy.HostPolicies;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopConfigException;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.NativeDetector;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;

/** Wraps the requests that are made within protected calls or have policies, and hands out all others untouched. */
final class ProtectedRequestFactory extends AbstractClientHttpRequestFactoryWrapper {

    /** Implemented by the proxy that {@link #inTypeOfDelegate()} returns. */
    public interface TypedProxy {
        ClientHttpRequestFactory ballastFactory();
    }

    private final ClientExchangeFactory exchanges;
    private final HostPolicies policies;
    private final RequestAborters aborters;

    ProtectedRequestFactory(
            ClientHttpRequestFactory delegate,
            ClientExchangeFactory exchanges,
            ClientFindings findings,
            HostPolicies policies) {
        super(delegate);
        this.policies = policies;
        this.exchanges = exchanges;
        this.aborters = new RequestAborters(findings);
    }

    /** The protected factory that this one is, is a proxy for, or wraps; null if there is none. */
    static @Nullable ProtectedRequestFactory within(@Nullable ClientHttpRequestFactory factory) {
        if (factory instanceof TypedProxy proxy) {
            return within(proxy.ballastFactory());
        }
        if (factory instanceof ProtectedRequestFactory found) {
            return found;
        }
        return factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper
                ? within(wrapper.getDelegate())
                : null;
    }

    @Override
    protected ClientHttpRequest createRequest(URI uri, HttpMethod method, ClientHttpRequestFactory delegate)
            throws IOException {
        return policies.any() && policies.applyIn(Scope.current()) && policies.mayCover(uri)
                ? new DeferredRequest(uri, method, policies, () -> createNow(uri, method))
                : createNow(uri, method);
    }

    private ClientHttpRequest createNow(URI uri, HttpMethod method) throws IOException {
        ClientHttpRequest request = getDelegate().createRequest(uri, method);
        ClientExchange exchange = exchanges.open(Scope.current(), InterceptorScope.sending(), method.name(), uri);
        // A factory of the application's may hide one that is instrumented.
        return exchange == null || request instanceof ProtectedRequest
                ? request
                : new ProtectedRequest(request, exchange, aborters, aborters.of(request));
    }

    void inspect() {
        aborters.inspect(getDelegate());
    }

    /** Applications cast what {@code RestTemplate.getRequestFactory()} returns, to set its timeouts. */
    ClientHttpRequestFactory inTypeOfDelegate() {
        Class<?> type = getDelegate().getClass();
        if (NativeDetector.inNativeImage()
                || Modifier.isFinal(type.getModifiers())
                || !Modifier.isPublic(type.getModifiers())
                || hasFinalMethod(type)) {
            return this;
        }
        ProxyFactory proxy = new ProxyFactory();
        proxy.setTarget(getDelegate());
        proxy.setProxyTargetClass(true);
        proxy.addInterface(TypedProxy.class);
        proxy.addAdvice((MethodInterceptor) call -> switch (call.getMethod().getName()) {
            case "ballastFactory" -> this;
            case "createRequest" ->
                call.getArguments().length == 2
                                && call.getArguments()[0] instanceof URI uri
                                && call.getArguments()[1] instanceof HttpMethod method
                        ? createRequest(uri, method)
                        : call.proceed();
            default -> call.proceed();
        });
        try {
            return (ClientHttpRequestFactory) proxy.getProxy(getClass().getClassLoader());
        } catch (AopConfigException e) {
            return this;
        }
    }

    /** A proxy cannot override a final method, which would then run on the proxy's empty fields. */
    private static boolean hasFinalMethod(Class<?> type) {
        return Stream.of(type.getMethods())
                .anyMatch(method ->
                        method.getDeclaringClass() != Object.class && Modifier.isFinal(method.getModifiers()));
    }
}
