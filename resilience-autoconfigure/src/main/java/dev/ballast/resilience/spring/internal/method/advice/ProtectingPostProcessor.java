package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.config.engine.EngineCheck;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Gives each annotated or listed bean its pipeline. It runs just after Spring's proxy creator, so it can take its place among the
 * sorted advisors, and before {@code @Async} and validation, which add theirs at either end.
 */
final class ProtectingPostProcessor
        implements SmartInstantiationAwareBeanPostProcessor, SmartInitializingSingleton, Ordered {

    /** Bean scopes with one instance at a time. Spring Cloud's "refresh" replaces it, much as a restart would. */
    private static final Set<String> SCOPES_OF_ONE = Set.of("singleton", "application", "refresh");

    private final ConfigurableListableBeanFactory beans;
    private final ProtectedMethods methods;
    private final BeanProxyFactory proxies;
    private final PolicyAnnotationScanner scanner;
    private final Map<Class<?>, AnnotatedType> types = new ConcurrentHashMap<>();
    private final Set<String> protectedEarly = ConcurrentHashMap.newKeySet();
    private final Set<ProtectedBean> checked = ConcurrentHashMap.newKeySet();
    private volatile boolean started;

    ProtectingPostProcessor(ConfigurableListableBeanFactory beans, Environment environment, ProtectedMethods methods) {
        this.beans = beans;
        this.methods = methods;
        scanner = methods.scanner();
        proxies = new BeanProxyFactory(beans, environment, methods.listed());
    }

    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE + 100;
    }

    @Override
    public Class<?> determineBeanType(Class<?> beanClass, String name) {
        if (SpringProxy.class.isAssignableFrom(beanClass) || !hasPolicies(name, beanClass)) {
            return beanClass;
        }
        ProtectedBean protectedBean = register(name, ClassUtils.getUserClass(beanClass), beanClass);
        return protectedBean.needsProxy() ? proxies.classFor(beanClass, name, protectedBean) : beanClass;
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        if (protectedTypeOf(bean, name) != null) {
            protectedEarly.add(name);
        }
        return protect(bean, name);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return protectedEarly.remove(name) ? bean : protect(bean, name);
    }

    @Override
    public void afterSingletonsInstantiated() {
        ListedBeanCheck listed = new ListedBeanCheck(methods, beans);
        listed.createProducts();
        registerUncreatedBeans();
        started = true;
        Set<String> problems = new LinkedHashSet<>();
        methods.beans().forEach(ProtectedBean::buildAnnotatedMethods);
        methods.beans().forEach(bean -> problems.addAll(problemsOf(bean)));
        problems.addAll(listed.problems());
        problems.addAll(beans.getBean(EngineCheck.class).problems());
        InvalidSettingsException.throwIfAny(List.copyOf(problems));
    }

    private Object protect(Object bean, String name) {
        Class<?> type = protectedTypeOf(bean, name);
        if (type == null
                || name.endsWith(AutowireCapableBeanFactory.ORIGINAL_INSTANCE_SUFFIX)
                || isProtected(bean, type)) {
            return bean;
        }
        ProtectedBean protectedBean = register(name, type, bean.getClass());
        if (!isOnlyInstance(name)) {
            protectedBean.noteManyInstances();
        }
        Object proxy = bean;
        if (protectedBean.needsProxy() && BeanProxyFactory.takesAdvice(bean)) {
            ProxyAdvisors.insert(protectedBean, (Advised) bean);
        } else if (protectedBean.needsProxy()) {
            proxy = proxies.wrap(bean, name, protectedBean);
        }
        protectedBean.proxy(proxy);
        if (started && !checked.contains(protectedBean)) {
            List<String> problems = new ArrayList<>(problemsOf(protectedBean));
            protectedBean.methodsWithPipelines().forEach(each -> problems.addAll(Engine.lateProblems(each.pipeline())));
            InvalidSettingsException.throwIfAny(problems);
            checked.add(protectedBean);
        }
        return proxy;
    }

    /** Whether all callers get this one object. An object that is not a registered bean may be one of many. */
    private boolean isOnlyInstance(String name) {
        if (beans.containsSingleton(name)) {
            // The bean exists already, so this is the product of a factory, or another object under its name.
            return beans.getSingleton(name) instanceof FactoryBean<?> factory && factory.isSingleton();
        }
        return beans.containsBeanDefinition(name)
                && SCOPES_OF_ONE.contains(beans.getMergedBeanDefinition(name).getScope());
    }

    /** Null for a bean without policies. */
    private @Nullable Class<?> protectedTypeOf(Object bean, String name) {
        if (bean instanceof AopInfrastructureBean) {
            return null;
        }
        // A factory bean comes here under the name of its product.
        boolean listed =
                !(bean instanceof FactoryBean) && !methods.listed().of(name).isEmpty();
        Class<?> target = ClassUtils.getUserClass(
                bean instanceof SpringProxy ? AopProxyUtils.ultimateTargetClass(bean) : bean.getClass());
        if (bean instanceof Proxy) {
            // The target of a repository, say, knows nothing of the interface that the application declared.
            for (Class<?> declared : AnnotatedType.userInterfaces(bean.getClass())) {
                if ((target.isInterface() || !declared.isAssignableFrom(target))
                        && (scanner.hasPolicyWithin(declared) || (listed && declared.getMethods().length > 0))) {
                    return bean.getClass();
                }
            }
        }
        return listed || scanner.hasPolicyWithin(target) ? target : null;
    }

    /** For a bean that does not exist yet. What a listed interface or factory stands for is not known before it does. */
    private boolean hasPolicies(String name, Class<?> type) {
        return scanner.hasPolicyWithin(type)
                || (!methods.listed().of(name).isEmpty()
                        && !type.isInterface()
                        && !FactoryBean.class.isAssignableFrom(type));
    }

    /** Whether it has its pipelines already, as a bean under a second name or a proxy around a protected bean does. */
    private static boolean isProtected(Object bean, Class<?> type) {
        return ProxyAdvisors.around(bean).stream()
                .anyMatch(each -> each instanceof PolicyAdvisor ours
                        && (ours.bean().type() == type
                                || Proxy.isProxyClass(ours.bean().type())));
    }

    /** The policies are read from {@code type}. The kind of proxy depends on {@code beanClass}, which may be a proxy. */
    private ProtectedBean register(String name, Class<?> type, Class<?> beanClass) {
        List<BeanListing> listings = methods.listed().of(name);
        return methods.register(
                nameOf(name, type),
                type,
                () -> new ProxyLimits(
                        listings.isEmpty()
                                ? types.computeIfAbsent(type, unused -> new AnnotatedType(type, scanner))
                                : new AnnotatedType(type, scanner, listings),
                        proxies.byInterface(beanClass, name),
                        SpringProxy.class.isAssignableFrom(beanClass) || scanner.hasPolicyWithin(type)));
    }

    /** An object that is not a bean of its own has a made-up name, which may differ for every instance. */
    private String nameOf(String name, Class<?> type) {
        if (ScopedProxyUtils.isScopedTarget(name)) {
            return ScopedProxyUtils.getOriginalBeanName(name);
        }
        return beans.containsLocalBean(name) ? name : StringUtils.uncapitalize(type.getSimpleName());
    }

    /** Registers lazy, scoped and prototype beans, so that their mistakes show at start-up and not on first use. */
    private void registerUncreatedBeans() {
        for (String name : beans.getBeanDefinitionNames()) {
            if (!beans.containsSingleton(name)
                    && !beans.getMergedBeanDefinition(name).isAbstract()) {
                Class<?> type = beans.getType(name, false);
                if (type != null
                        && !Modifier.isAbstract(type.getModifiers())
                        && !SpringProxy.class.isAssignableFrom(type)
                        && hasPolicies(name, type)) {
                    register(name, ClassUtils.getUserClass(type), type);
                }
            }
        }
    }

    private List<String> problemsOf(ProtectedBean bean) {
        List<String> problems = new ArrayList<>(bean.problems());
        Object singleton = beans.containsSingleton(bean.name()) ? beans.getSingleton(bean.name()) : null;
        Object outermost =
                singleton instanceof Advised && isProtected(singleton, bean.type()) ? singleton : bean.proxy();
        problems.addAll(new AdviceOrderCheck(methods.collaborators().engine().findings()).check(bean, outermost));
        return problems;
    }
}
