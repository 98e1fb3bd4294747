package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.failure.NamedClassifiers;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import dev.ballast.resilience.spring.internal.findings.diagnosis.CallInstruction.Receiver;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** The application's own singletons and the calls among them. It creates no bean, and is dropped after start-up. */
final class ApplicationBeans {

    record Bean(String name, Class<?> type) {}

    private final ConfigurableListableBeanFactory factory;
    private final Map<Class<?>, CallGraph> graphs = new HashMap<>();

    ApplicationBeans(ConfigurableListableBeanFactory factory) {
        this.factory = factory;
    }

    boolean isPresent(String className) {
        return ClassUtils.isPresent(className, factory.getBeanClassLoader());
    }

    boolean hasBeanOf(String className) {
        ClassLoader loader = factory.getBeanClassLoader();
        return isPresent(className)
                && factory.getBeanNamesForType(ClassUtils.resolveClassName(className, loader), false, false).length > 0;
    }

    /** The names of the classifier beans that are asked about the method's outcomes. */
    List<String> classifiersOf(ProtectedMethod method) {
        String own = method.pipeline().settings().find(DependencySettings.CLASSIFIER);
        NamedClassifiers named =
                method.pipeline().dependency().services().classifier().named();
        return Stream.of(factory.getBeanNamesForType(FailureClassifier.class, false, false))
                .filter(name -> name.equals(own)
                        || Arrays.asList(factory.getAliases(name)).contains(own)
                        || !named.isReserved(name))
                .toList();
    }

    Object instanceOf(Bean bean) {
        return Objects.requireNonNull(factory.getSingleton(bean.name()));
    }

    boolean isSingleton(Object object) {
        return Stream.of(factory.getSingletonNames()).anyMatch(name -> factory.getSingleton(name) == object);
    }

    /** Null for an object that was registered by hand, or is no bean of its own. */
    @Nullable
    AbstractBeanDefinition definitionOf(String bean) {
        return factory.containsBeanDefinition(bean)
                        && factory.getMergedBeanDefinition(bean) instanceof AbstractBeanDefinition definition
                ? definition
                : null;
    }

    boolean hasProperty(String name) {
        return Binder.get(factory.getBean(ConfigurableApplicationContext.ENVIRONMENT_BEAN_NAME, Environment.class))
                .bind(name, String.class)
                .isBound();
    }

    /** False for a class of the JDK or of Spring. */
    static boolean isOfApplication(Class<?> type) {
        return type.getClassLoader() != null && !type.getName().startsWith("org.springframework.");
    }

    /** Null unless caching is enabled. */
    @Nullable
    CachingMethods caches() {
        CacheOperationSource operations =
                factory.getBeanProvider(CacheOperationSource.class, false).getIfUnique();
        return operations == null ? null : new CachingMethods(operations);
    }

    List<Bean> all() {
        return named(factory.getSingletonNames());
    }

    List<Bean> usersOf(String bean) {
        return named(factory.getDependentBeans(bean));
    }

    List<Bean> usedBy(String bean) {
        return named(factory.getDependenciesForBean(bean));
    }

    CallGraph graphOf(Class<?> type) {
        return graphs.computeIfAbsent(type, CallGraph::new);
    }

    /** The methods of one class that call a method of another bean, directly or through their own class. */
    List<Method> callers(Class<?> callerType, Class<?> calleeType, Method callee) {
        String signature = MethodBody.signatureOf(callee);

        CallGraph graph = graphOf(callerType);
        List<Method> callers = new ArrayList<>();
        for (MethodBody entry : graph.entries()) {
            if (graph.callsFrom(entry, own -> true).stream()
                    .anyMatch(call -> call.receiver() == Receiver.OTHER
                            && call.signature().equals(signature)
                            && TypeHierarchy.hasName(calleeType, call.owner()::equals))) {
                entry.method().ifPresent(callers::add);
            }
        }
        return callers;
    }

    private List<Bean> named(String[] names) {
        return Arrays.stream(names).map(this::bean).filter(Objects::nonNull).toList();
    }

    private @Nullable Bean bean(String name) {
        Object singleton = factory.getSingleton(name);
        if (singleton == null) {
            return null;
        }
        Class<?> type = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(singleton));
        return isOfApplication(type) ? new Bean(name, type) : null;
    }
}
