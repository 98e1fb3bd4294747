package dev.ballast.resilience.spring.internal.data.digest;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.Arrays;
import java.util.Collection;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * A digest of an application's value that is alike in every process. It takes only types whose whole content it can see,
 * so that two different values never share one. Changing it changes the names in Redis.
 */
public final class ValueDigest {
    private static final int MAX_DEPTH = 16;
    private static final Set<Class<?>> TEXTUAL = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            URI.class,
            Locale.class,
            Currency.class);

    private ValueDigest() {}

    /** Throws {@link UnsupportedKeyException} for a value with any other type in it. */
    public static String describe(@Nullable Object value) {
        return describe(value, 0);
    }

    private static String describe(@Nullable Object value, int depth) {
        if (value == null) {
            return "null";
        }
        Class<?> type = value.getClass();
        if (depth > MAX_DEPTH) {
            throw new UnsupportedKeyException("a deeply nested " + type.getName());
        }
        if (value instanceof Enum<?> constant) {
            return digest(constant.getDeclaringClass().getName(), List.of(constant.name()));
        }
        if (TEXTUAL.contains(type) || "java.time".equals(type.getPackageName())) {
            return digest(type.getName(), List.of(value.toString()));
        }
        if (value instanceof Optional<?> optional) {
            return digest("optional", List.of(describe(optional.orElse(null), depth + 1)));
        }
        if (value instanceof Map<?, ?> map) {
            return digest(
                    "map",
                    map.entrySet().stream()
                            .map(entry ->
                                    describe(entry.getKey(), depth + 1) + "=" + describe(entry.getValue(), depth + 1))
                            .sorted()
                            .toList());
        }
        if (value instanceof Collection<?> elements) {
            Stream<String> each = elements.stream().map(element -> describe(element, depth + 1));
            return value instanceof Set<?> ? digest("set", each.sorted().toList()) : digest("list", each.toList());
        }
        if (type.isRecord()) {
            return digest(
                    type.getName(),
                    Arrays.stream(type.getRecordComponents())
                            .map(component -> describe(read(component, value), depth + 1))
                            .toList());
        }
        throw new UnsupportedKeyException(type.getName());
    }

    private static @Nullable Object read(RecordComponent component, Object from) {
        try {
            Method accessor = component.getAccessor();
            ReflectionUtils.makeAccessible(accessor);
            return accessor.invoke(from);
        } catch (ReflectiveOperationException | RuntimeException closed) {
            throw new UnsupportedKeyException(from.getClass().getName());
        }
    }

    public static String digest(String kind, List<String> fields) {
        Digest digest = new Digest().add(kind);
        fields.forEach(digest::add);
        return digest.hex();
    }

    /** Thrown for a value that cannot be described alike in every process. The message is its type's name. */
    public static final class UnsupportedKeyException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        UnsupportedKeyException(String type) {
            super(type, null, false, false);
        }
    }
}
