package dev.ballast.resilience.spring.internal.method.advice;

import static dev.ballast.resilience.internal.settings.ListingSettings.BEANS;

import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** The beans that properties give policies to. */
final class ListedBeans {

    private final ConfigurableListableBeanFactory beans;
    private final Map<String, List<BeanListing>> byName = new LinkedHashMap<>();

    ListedBeans(ListedPolicies properties, ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        for (ListedPolicies.Listing listing : properties.all()) {
            for (String entry : listing.beans()) {
                String[] parts = entry.split("#");
                String name = ownName(parts[0]);
                String written = listing.settings().source(BEANS) + " lists \"" + entry + "\"";
                byName.computeIfAbsent(name, any -> new ArrayList<>())
                        .add(new BeanListing(
                                listing.dependency(), name, parts.length > 1 ? parts[1] : null, written, properties));
            }
        }
    }

    /** By the bean's own name, whichever alias the properties use. */
    Map<String, List<BeanListing>> all() {
        return byName;
    }

    /** A scoped bean's instances are listed under the name of its proxy. */
    List<BeanListing> of(String name) {
        return byName.getOrDefault(
                ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name, List.of());
    }

    /** Whether the bean is declared as an interface, and its class is one that a subclass cannot stand in for. */
    boolean needsInterfaceProxy(String name, Class<?> beanClass) {
        if (of(name).isEmpty() || whyNoSubclass(beanClass) == null || !beans.containsBeanDefinition(name)) {
            return false;
        }
        Class<?> declared =
                beans.getMergedBeanDefinition(name).getResolvableType().resolve();
        // The product of a factory bean is known only by what the factory says.
        Class<?> exposed = declared != null && declared.isAssignableFrom(beanClass) ? declared : beans.getType(name);
        return exposed != null && exposed.isInterface();
    }

    /** Null if a subclass can pass every call on. Its own fields are empty, and a final method would use those. */
    static @Nullable String whyNoSubclass(Class<?> type) {
        if (Modifier.isFinal(type.getModifiers()) || type.isSealed()) {
            return "its class " + type.getName() + " is " + (type.isSealed() ? "sealed" : "final");
        }
        return Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class
                        && Modifier.isFinal(method.getModifiers())
                        && !Modifier.isStatic(method.getModifiers()))
                .map(Method::getName)
                .sorted()
                .findFirst()
                .map(method -> "its method " + type.getName() + "." + method + " is final")
                .or(() -> Stream.of(type.getFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .findFirst()
                        .map(field -> "its field " + type.getName() + "." + field.getName() + " is public"))
                .orElse(null);
    }

    /** Asked for the aliases of an alias, Spring gives the bean's own name first. */
    private String ownName(String name) {
        String[] others = beans.getAliases(name);
        return beans.containsBeanDefinition(name) || others.length == 0 ? name : others[0];
    }
}
