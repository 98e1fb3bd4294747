package dev.ballast.resilience.cloud.internal.feign;

import dev.ballast.resilience.cloud.internal.breaker.BlockingBreakerFactory;
import dev.ballast.resilience.cloud.internal.breaker.KnownClients;
import dev.ballast.resilience.cloud.internal.breaker.ProtectedClientCall;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.RelaxedNames;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethods;
import feign.Feign;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.cloud.openfeign.CircuitBreakerNameResolver;
import org.springframework.cloud.openfeign.FeignCircuitBreaker;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.cloud.openfeign.FeignClientFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;

/** Goes through the Feign clients that have been built, at the end of the start-up. */
final class FeignClientScan implements KnownClients {

    private final ListableBeanFactory beans;
    private final Environment environment;

    FeignClientScan(ListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
    }

    @Override
    public List<String> prepare() {
        FeignClientFactory contexts =
                beans.getBeanProvider(FeignClientFactory.class).getIfUnique();
        ProtectedMethods annotated =
                beans.getBeanProvider(ProtectedMethods.class).getIfAvailable();
        if (contexts == null || annotated == null) {
            return List.of();
        }
        List<ProtectedMethod> protectedMethods = annotated.all();
        List<String> problems = new ArrayList<>();
        for (String bean : beans.getBeanNamesForAnnotation(FeignClient.class)) {
            Class<?> type = clientInterfaceOf(beans.getType(bean, false));
            FeignClient client =
                    type == null ? null : AnnotatedElementUtils.getMergedAnnotation(type, FeignClient.class);
            if (type == null || client == null || !contexts.getContextNames().contains(nameOf(client))) {
                continue;
            }
            String name = nameOf(client);
            if (contexts.getInstance(name, Feign.Builder.class) instanceof FeignCircuitBreaker.Builder) {
                List<ProtectedMethod> own = protectedMethods.stream()
                        .filter(method -> method.bean().equals(bean))
                        .toList();
                reportFallbacksInside(client, own);
                prepare(type, name, own, problems);
            } else {
                reportIfListed(name, type);
            }
        }
        return problems;
    }

    /** Null for a bean that only implements one, as a fallback does. */
    private static @Nullable Class<?> clientInterfaceOf(@Nullable Class<?> type) {
        if (type == null || type.isInterface()) {
            return type;
        }
        return Arrays.stream(type.getInterfaces())
                .filter(each -> Proxy.isProxyClass(type) && each.isAnnotationPresent(FeignClient.class))
                .findFirst()
                .orElse(null);
    }

    private String nameOf(FeignClient client) {
        return environment.resolvePlaceholders(client.contextId().isEmpty() ? client.name() : client.contextId());
    }

    /** Policies with neither hosts nor beans reach a client only through its breakers. */
    private void reportIfListed(String name, Class<?> type) {
        beans.getBean(ListedPolicies.class).all().stream()
                .filter(listing -> !listing.hasTargets())
                .filter(listing -> RelaxedNames.uniform(listing.dependency()).equals(RelaxedNames.uniform(name)))
                .map(
                        listing -> new Finding(
                                "client-without-breakers",
                                listing.dependency(),
                                type.getName(),
                                "Policies are listed for its name, but OpenFeign gives it no breakers to apply them.",
                                "Set spring.cloud.openfeign.circuitbreaker.enabled=true, and leave its Feign.Builder to Spring Cloud."))
                .forEach(beans.getBean(Engine.class).findings()::report);
    }

    private void reportFallbacksInside(FeignClient client, List<ProtectedMethod> methods) {
        if (client.fallback() != void.class || client.fallbackFactory() != void.class) {
            methods.stream()
                    .filter(method -> !method.method().isDefault() && !method.has(FallbackPolicy.DEGRADABLE))
                    .map(method -> ProtectedClientCall.fallbackInside(
                            method.dependency(), method.pipeline().place()))
                    .forEach(beans.getBean(Engine.class).findings()::report);
        }
    }

    /** The application's own resolver is not asked, since it may need a request. */
    private void prepare(Class<?> type, String name, List<ProtectedMethod> annotated, List<String> problems) {
        if (!(beans.getBeanProvider(CircuitBreakerNameResolver.class).getIfUnique()
                instanceof FeignBreakerNames names)) {
            return;
        }
        BlockingBreakerFactory factory = beans.getBean(BlockingBreakerFactory.class);
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())
                    && annotated.stream().noneMatch(each -> hasSignatureOf(each.method(), method))) {
                try {
                    factory.prepare(names.idOf(name, type, method));
                } catch (InvalidSettingsException invalid) {
                    problems.addAll(invalid.problems());
                }
            }
        }
    }

    private static boolean hasSignatureOf(Method one, Method other) {
        return one.getName().equals(other.getName())
                && Arrays.equals(one.getParameterTypes(), other.getParameterTypes());
    }
}
