package dev.ballast.resilience.spring.internal.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.util.ClassUtils;

/**
 * Has the last word on the client of each HTTP service group ({@code @ImportHttpServices}). Spring creates those builders
 * itself, so none of them is a bean, and any configurer may replace the request factory or add a filter.
 *
 * <p>The interfaces are new in Spring 7, and this jar is compiled on Spring 6, so they are implemented by proxies. The
 * configurer has the lowest precedence, and among equals it follows the application's, which are registered earlier.
 *
 * @param <B> the type of the builders
 */
public final class ServiceGroupConfigurer<B> implements FactoryBean<Object> {

    private static final String CONFIGURER = "org.springframework.web.service.registry.HttpServiceGroupConfigurer";
    private static final String GROUPS = CONFIGURER + "$Groups";
    private static final String CALLBACK = CONFIGURER + "$ClientCallback";

    private final Class<?> type;
    private final Class<B> builderType;
    private final Consumer<B> lastWord;

    /** The type is the name of the sub-interface of {@code HttpServiceGroupConfigurer} for this kind of builder. */
    public ServiceGroupConfigurer(String type, Class<B> builderType, Consumer<B> lastWord) {
        this.type = ClassUtils.resolveClassName(type, builderType.getClassLoader());
        this.builderType = builderType;
        this.lastWord = lastWord;
    }

    /** Registers the proxies and the method that this class needs, for a native image. */
    public static void hint(RuntimeHints hints, @Nullable ClassLoader loader, String type) {
        if (ClassUtils.isPresent(type, loader)) {
            hints.proxies().registerJdkProxy(TypeReference.of(type)).registerJdkProxy(TypeReference.of(CALLBACK));
            hints.reflection().registerType(TypeReference.of(GROUPS), MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }

    @Override
    public Class<?> getObjectType() {
        return type;
    }

    @Override
    public Object getObject() {
        return Lambdas.of(type, arguments -> configure(arguments[0]));
    }

    /** As {@code groups.forEachClient((group, builder) -> lastWord.accept(builder))}. */
    private @Nullable Object configure(Object groups) throws ReflectiveOperationException {
        Class<?> callbackType = ClassUtils.forName(CALLBACK, type.getClassLoader());
        Object callback = Lambdas.of(callbackType, arguments -> {
            lastWord.accept(builderType.cast(arguments[1]));
            return null;
        });
        return ClassUtils.forName(GROUPS, type.getClassLoader())
                .getMethod("forEachClient", callbackType)
                .invoke(groups, callback);
    }
}
