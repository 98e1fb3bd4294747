package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import dev.ballast.resilience.spring.internal.method.exchange.RequestHandlers;
import dev.ballast.resilience.spring.internal.method.fallback.FallbackResolver;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.DecoratingProxy;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The annotated methods of a bean's class, or of its interfaces if it is a JDK proxy without a class of its own. It
 * walks the hierarchy itself: Spring's search prefers an interface to a superclass, and misses an interface that a
 * subclass adds to an inherited method.
 */
final class AnnotatedType {

    private static final Set<Class<?>> PLUMBING = Set.of(SpringProxy.class, Advised.class, DecoratingProxy.class);

    private final Class<?> type;
    private final List<Class<?>> owners;
    private final List<BeanListing> listings;
    private final Set<String> conflicts = new LinkedHashSet<>();
    private final Map<Method, AnnotatedMethod> methods = new LinkedHashMap<>();

    AnnotatedType(Class<?> type, PolicyAnnotationScanner scanner) {
        this(type, scanner, List.of());
    }

    /** It also has the methods without annotations that these entries select. */
    AnnotatedType(Class<?> type, PolicyAnnotationScanner scanner, List<BeanListing> listings) {
        this.type = type;
        this.listings = listings;
        owners = Proxy.isProxyClass(type)
                ? Stream.of(userInterfaces(type))
                        .filter(each -> !listings.isEmpty() || scanner.hasPolicyWithin(each))
                        .sorted(Comparator.comparing(each -> !scanner.hasPolicyWithin(each)))
                        .toList()
                : List.of(type);
        owners.forEach(owner -> scan(owner, scanner));
        listings.forEach(listing -> owners.forEach(owner -> add(listing, owner)));
        // A policy on the type is not meant for the fallbacks that it names.
        Set<String> fallbacks = methods.values().stream()
                .map(each -> each.text(FallbackPolicy.DEGRADABLE, "fallback"))
                .collect(Collectors.toSet());
        methods.values()
                .removeIf(each -> !each.direct()
                        && fallbacks.stream().anyMatch(name -> FallbackResolver.isNamed(each.method(), name)));
    }

    static Class<?>[] userInterfaces(Class<?> type) {
        return Stream.of(ClassUtils.getAllInterfacesForClass(type))
                .filter(each -> !PLUMBING.contains(each))
                .toArray(Class<?>[]::new);
    }

    /** The public instance methods, except those of every object. */
    static List<Method> exposedMethods(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers())
                        && !isMethodOfObject(method)
                        && !PLUMBING.contains(method.getDeclaringClass()))
                .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
                .toList();
    }

    List<BeanListing> listings() {
        return listings;
    }

    /** A sentence for each two entries that give one method to different dependencies. */
    Set<String> conflicts() {
        return conflicts;
    }

    Class<?> type() {
        return type;
    }

    Collection<AnnotatedMethod> methods() {
        return methods.values();
    }

    /** The declaration that runs when a proxy is asked for this method. */
    Method implementationOf(Method invoked) {
        for (Class<?> owner : owners) {
            if (!owner.isInterface() || ClassUtils.hasMethod(owner, invoked.getName(), invoked.getParameterTypes())) {
                return AopUtils.getMostSpecificMethod(invoked, owner);
            }
        }
        return invoked;
    }

    private void add(BeanListing listing, Class<?> owner) {
        for (Method exposed : exposedMethods(owner)) {
            Method method = implementationOf(exposed);
            if (listing.selects(type, method)) {
                AnnotatedMethod earlier = methods.putIfAbsent(
                        method,
                        new AnnotatedMethod(new MethodSignature(method, owner), Map.of(), List.of(), false, listing));
                BeanListing other = earlier == null ? null : earlier.listing();
                if (other != null && !other.dependency().equals(listing.dependency())) {
                    conflicts.add(other.written() + " and " + listing.written()
                            + ", but a method can call only one dependency. Select other methods in one of them.");
                }
            }
        }
    }

    private void scan(Class<?> owner, PolicyAnnotationScanner scanner) {
        List<Class<?>> hierarchy = TypeHierarchy.of(owner);
        List<Class<?>> annotatedTypes =
                hierarchy.stream().filter(scanner::hasPolicyOn).toList();
        Map<Method, List<Method>> declarations =
                new TreeMap<>(Comparator.comparing(Method::getName).thenComparing(Method::toString));
        List<Method> all = TypeHierarchy.declaredMethods(owner).toList();
        Set<String> annotatedNames =
                all.stream().filter(scanner::hasPolicyOn).map(Method::getName).collect(Collectors.toSet());
        for (Method declared : all) {
            if (!annotatedTypes.isEmpty() || annotatedNames.contains(declared.getName())) {
                declarations
                        .computeIfAbsent(implementationOf(declared), unused -> new ArrayList<>())
                        .add(declared);
            }
        }
        // Spring calls a controller's binders, model attributes and exception handlers through its proxy too, within
        // the same request.
        boolean handlersOnly = !annotatedTypes.isEmpty()
                && RequestHandlers.isController(owner)
                && all.stream().anyMatch(RequestHandlers::isMapped);
        declarations.forEach((method, overridden) -> {
            List<AnnotatedElement> elements = new ArrayList<>(overridden);
            boolean direct = elements.stream().anyMatch(scanner::hasPolicyOn);
            if (handlersOnly ? RequestHandlers.isMapped(method) : !isMethodOfObject(method)) {
                hierarchy.stream().filter(each -> covers(each, overridden)).forEach(elements::add);
            }
            Map<Policy, MergedAnnotation<?>> annotations = policies(elements, scanner);
            if (!annotations.isEmpty()) {
                elements.addAll(hierarchy);
                methods.putIfAbsent(
                        method,
                        new AnnotatedMethod(
                                new MethodSignature(method, owner), annotations, dependencies(elements), direct, null));
            }
        });
    }

    private static Map<Policy, MergedAnnotation<?>> policies(
            List<AnnotatedElement> nearestFirst, PolicyAnnotationScanner scanner) {
        Map<Policy, MergedAnnotation<?>> found = new TreeMap<>(Comparator.comparingInt(Policies.ALL::indexOf));
        nearestFirst.stream()
                .filter(scanner::hasPolicyOn)
                .flatMap(element -> MergedAnnotations.from(element).stream()
                        .sorted(Comparator.comparingInt(MergedAnnotation::getDistance)))
                .forEach(annotation -> {
                    AppliesPolicy applies = annotation.getType().getAnnotation(AppliesPolicy.class);
                    if (applies != null) {
                        found.putIfAbsent(Policies.named(applies.value()), annotation);
                    }
                });
        return found;
    }

    private static List<MergedAnnotation<Dependency>> dependencies(List<AnnotatedElement> nearestFirst) {
        return nearestFirst.stream()
                .distinct()
                .map(element -> MergedAnnotations.from(element).get(Dependency.class))
                .filter(MergedAnnotation::isPresent)
                .toList();
    }

    /**
     * Whether a type's annotations apply to the method. A class's apply to all methods, an interface's only to those
     * that it declares or inherits.
     */
    private static boolean covers(Class<?> type, List<Method> declarations) {
        return !type.isInterface()
                || declarations.stream()
                        .anyMatch(each -> each.getDeclaringClass().isAssignableFrom(type));
    }

    private static boolean isMethodOfObject(Method method) {
        return ReflectionUtils.findMethod(Object.class, method.getName(), method.getParameterTypes()) != null;
    }
}
