package dev.ballast.resilience.spring.internal.method.advice;

import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.framework.ProxyProcessorSupport;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.SmartClassLoader;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Decides what kind of proxy a bean gets, as Spring's own proxy creator would. */
final class BeanProxyFactory extends ProxyProcessorSupport {

    private static final long serialVersionUID = 1L;

    private final transient ConfigurableListableBeanFactory beans;
    private final transient ListedBeans listed;

    BeanProxyFactory(ConfigurableListableBeanFactory beans, Environment environment, ListedBeans listed) {
        this.listed = listed;
        this.beans = beans;
        setProxyTargetClass(environment.getProperty("spring.aop.proxy-target-class", Boolean.class, true));
        setProxyClassLoader(beans.getBeanClassLoader());
    }

    /** Whether it is a proxy from Spring's proxy creator, which can take the pipeline. Any other proxy is wrapped. */
    static boolean takesAdvice(Object bean) {
        return bean instanceof Advised proxy && proxy.isPreFiltered() && !proxy.isFrozen();
    }

    boolean byInterface(Class<?> beanClass, String name) {
        return interfacesFor(beanClass, name).length > 0;
    }

    Object wrap(Object bean, String name, ProtectedBean protectedBean) {
        if (beans.containsBeanDefinition(name) && !(bean instanceof SpringProxy)) {
            // Spring looks here for a class's event listeners, which a JDK proxy hides.
            beans.getMergedBeanDefinition(name)
                    .setAttribute(AutoProxyUtils.ORIGINAL_TARGET_CLASS_ATTRIBUTE, bean.getClass());
        }
        ProxyFactory factory = factoryFor(bean.getClass(), name, protectedBean);
        factory.setTarget(bean);
        Object proxy = factory.getProxy(loaderFor(bean.getClass()));
        // Empties Spring's cache of advice, so that its keys are the very methods that the proxy passes, and not equal
        // ones.
        Advisor policies = factory.getAdvisors()[0];
        factory.replaceAdvisor(policies, policies);
        return proxy;
    }

    /** The class that {@link #wrap} would make, for ahead-of-time processing. */
    Class<?> classFor(Class<?> beanClass, String name, ProtectedBean protectedBean) {
        ProxyFactory factory = factoryFor(beanClass, name, protectedBean);
        factory.setTargetClass(beanClass);
        return factory.getProxyClass(loaderFor(beanClass));
    }

    /** An overriding loader is avoided: a proxy in it could not extend a package-private class. */
    private @Nullable ClassLoader loaderFor(Class<?> beanClass) {
        ClassLoader loader = getProxyClassLoader();
        return loader instanceof SmartClassLoader smart && loader != beanClass.getClassLoader()
                ? smart.getOriginalClassLoader()
                : loader;
    }

    private ProxyFactory factoryFor(Class<?> beanClass, String name, ProtectedBean protectedBean) {
        ProxyFactory factory = new ProxyFactory();
        Class<?>[] interfaces = interfacesFor(beanClass, name);
        factory.setProxyTargetClass(interfaces.length == 0);
        factory.setExposeProxy(springExposesItsProxies());
        // A subclass proxy must keep what advice has introduced to the one inside it.
        factory.setInterfaces(
                interfaces.length == 0 && SpringProxy.class.isAssignableFrom(beanClass)
                        ? AnnotatedType.userInterfaces(beanClass)
                        : interfaces);
        factory.addAdvisor(new PolicyAdvisor(protectedBean, factory));
        return factory;
    }

    /** As {@code @EnableAspectJAutoProxy(exposeProxy = true)} asks, for beans that call themselves through the proxy. */
    private boolean springExposesItsProxies() {
        String creator = AopConfigUtils.AUTO_PROXY_CREATOR_BEAN_NAME;
        return beans.containsBeanDefinition(creator)
                && Boolean.TRUE.equals(
                        beans.getBeanDefinition(creator).getPropertyValues().get("exposeProxy"));
    }

    /** The interfaces of a JDK proxy, or none if the bean gets a subclass proxy. */
    private Class<?>[] interfacesFor(Class<?> beanClass, String name) {
        if (Proxy.isProxyClass(beanClass) || beanClass.isInterface() || ClassUtils.isLambdaClass(beanClass)) {
            return AnnotatedType.userInterfaces(beanClass);
        }
        if (!SpringProxy.class.isAssignableFrom(beanClass) && listed.needsInterfaceProxy(name, beanClass)) {
            return Stream.of(AnnotatedType.userInterfaces(beanClass))
                    .filter(each -> !each.isSealed())
                    .toArray(Class<?>[]::new);
        }
        if (isProxyTargetClass()
                || SpringProxy.class.isAssignableFrom(beanClass)
                || AutoProxyUtils.shouldProxyTargetClass(beans, name)) {
            return new Class<?>[0];
        }
        ProxyFactory probe = new ProxyFactory();
        evaluateProxyInterfaces(beanClass, probe);
        return probe.getProxiedInterfaces();
    }
}
