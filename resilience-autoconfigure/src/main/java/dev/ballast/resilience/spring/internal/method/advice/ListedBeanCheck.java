package dev.ballast.resilience.spring.internal.method.advice;

import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.IDEMPOTENCY;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import dev.ballast.resilience.spring.internal.config.properties.RelaxedNames;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Checks each entry of {@code beans} against the application, once its singletons exist. */
record ListedBeanCheck(ProtectedMethods methods, ConfigurableListableBeanFactory beans) {

    private static final Set<String> REQUEST_BUILDERS = Set.of(
            "org.springframework.web.client.RestClient", "org.springframework.web.reactive.function.client.WebClient");

    /** A factory bean makes its product only when asked, and nothing may have asked yet. */
    void createProducts() {
        for (String name : methods.listed().all().keySet()) {
            if (beans.containsSingleton(name)
                    && beans.getSingleton(name) instanceof FactoryBean<?> factory
                    && factory.isSingleton()) {
                beans.getBean(name);
            }
        }
    }

    /** Returns what must stop the application, and reports what need not. */
    List<String> problems() {
        List<String> problems = new ArrayList<>();
        methods.listed().all().forEach((name, listings) -> {
            ProtectedBean bean = methods.beans().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElse(null);
            for (BeanListing listing : listings) {
                String problem = beans.containsBean(name) ? problemOf(listing, bean) : absent(name);
                if (problem != null) {
                    problems.add(listing.written() + ", but " + problem);
                } else if (bean != null) {
                    reportBlindRepeats(listing, bean);
                }
            }
        });
        return problems;
    }

    private @Nullable String absent(String name) {
        // A test's slice has the application's properties, and only some of its beans.
        if (!methods.collaborators()
                .environment()
                .getProperty(EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY, Boolean.class, true)) {
            return null;
        }
        return "there is no bean '" + name + "'. Did you mean '"
                + RelaxedNames.nearest(name, List.of(beans.getBeanDefinitionNames()))
                        .orElse("") + "'?";
    }

    /** A bean that does not exist yet is judged by its declared type. */
    private @Nullable String problemOf(BeanListing listing, @Nullable ProtectedBean bean) {
        Class<?> type = bean == null ? beans.getType(listing.bean(), false) : bean.type();
        if (type == null) {
            return null;
        }
        if (TypeHierarchy.hasName(type, REQUEST_BUILDERS::contains)) {
            return "its methods only build requests. List their hosts in 'hosts' instead.";
        }
        List<Method> exposed = bean == null ? AnnotatedType.exposedMethods(type) : bean.exposedMethods();
        if (exposed.stream().anyMatch(method -> listing.selects(type, method))) {
            return null;
        }
        Set<String> names = exposed.stream().map(Method::getName).collect(Collectors.toCollection(TreeSet::new));
        return "that selects none of the bean's public methods. "
                + RelaxedNames.nearest(String.valueOf(listing.methods()), names)
                        .map(name -> "Did you mean \"" + listing.bean() + "#" + name + "\"?")
                        .orElse("List another bean.");
    }

    /** An annotation is put on a method by somebody who looks at it. Nobody has looked at these. */
    private void reportBlindRepeats(BeanListing listing, ProtectedBean bean) {
        if (listing.methods() != null || Proxy.isProxyClass(bean.type())) {
            return;
        }
        bean.pipelinesFrom(listing).stream()
                .filter(ListedBeanCheck::repeatsUnasked)
                .findFirst()
                .ifPresent(pipeline -> methods.collaborators()
                        .engine()
                        .findings()
                        .report(new Finding(
                                "write-not-seen",
                                pipeline.dependency().name(),
                                "bean '" + bean.name() + "'",
                                "Each of its methods may be repeated. A write through a client that Ballast does not"
                                        + " see may then be sent twice.",
                                "List only the methods that read, as in " + bean.name() + "#find*, or choose "
                                        + IDEMPOTENCY.propertyOf(listing.dependency()) + ".")));
    }

    private static boolean repeatsUnasked(Pipeline<?> pipeline) {
        return pipeline.site().idempotency() != null
                && !pipeline.settings().chosen().contains(IDEMPOTENCY);
    }
}
