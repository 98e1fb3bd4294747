package dev.ballast.resilience.spring.internal.client;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * The private fields of clients. Spring offers no way to read a builder's request factory or to abort a request, and
 * an interceptor would buffer every upload. A field that is not found reads as null, and the caller reports that.
 */
public final class PrivateFields {

    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            return new Layout(type);
        }
    };

    /** Tests replace this, to act as a JVM that refuses to write final fields. */
    private static volatile Predicate<Field> mayWriteFinal = field -> true;

    private PrivateFields() {}

    public static <T> @Nullable T read(@Nullable Object owner, String name, Class<T> type) {
        try {
            Field field = owner == null ? null : find(owner, name);
            Object value = field == null ? null : field.get(owner);
            return type.isInstance(value) ? type.cast(value) : null;
        } catch (IllegalAccessException e) {
            return null;
        }
    }

    /** The name of the one field that is declared to hold this type, as a decorator has; null if it has none or several. */
    public static @Nullable String holding(Object owner, Class<?> type) {
        List<Field> found = LAYOUTS.get(owner.getClass()).fields(field -> type.isAssignableFrom(field.getType()));
        return found.size() == 1 ? found.get(0).getName() : null;
    }

    /** What a decorator holds in its one field of this type. */
    public static <T> @Nullable T wrapped(Object owner, Class<T> type) {
        String name = holding(owner, type);
        return name == null ? null : read(owner, name, type);
    }

    /** A copy of the owner with another value in one field. Failing that, the owner after a write; failing that, null. */
    public static <T> @Nullable T replace(T owner, String name, Object value) {
        T copy = copyWith(owner, name, value);
        return copy != null ? copy : write(owner, name, value) ? owner : null;
    }

    /**
     * Has the owner's own constructor build a copy with another value in one final field. Null if no constructor fits,
     * or if the class is the application's, whose constructor might do anything.
     */
    @SuppressWarnings("unchecked") // The constructor is that of the owner's class.
    public static <T> @Nullable T copyWith(T owner, String name, Object value) {
        Layout layout = LAYOUTS.get(owner.getClass());
        if (layout.constructor == null) {
            return null;
        }
        try {
            List<@Nullable Object> arguments = new ArrayList<>();
            for (Field field : layout.parameters) {
                arguments.add(field.getName().equals(name) ? value : field.get(owner));
            }
            T copy = (T) layout.constructor.newInstance(arguments.toArray());
            for (Field field : layout.mutable) {
                field.set(copy, field.get(owner));
            }
            return read(copy, name, Object.class) == value ? copy : null;
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            return null;
        }
    }

    /** Returns whether it was written. For a final field this is the last resort: Java 26 warns, and may refuse. */
    public static boolean write(Object owner, String name, Object value) {
        Field field = find(owner, name);
        if (field == null || (isFinal(field) && !mayWriteFinal.test(field))) {
            return false;
        }
        try {
            field.set(owner, value);
            return true;
        } catch (IllegalAccessException | IllegalArgumentException e) {
            return false;
        }
    }

    private static @Nullable Field find(Object owner, String name) {
        return LAYOUTS.get(owner.getClass()).byName.get(name);
    }

    private static boolean isFinal(Field field) {
        return Modifier.isFinal(field.getModifiers());
    }

    /** The instance fields of a class and, for a library's class, the constructor that takes all its own final ones. */
    private static final class Layout {
        private final List<Field> all = new ArrayList<>();
        private final Map<String, Field> byName = new HashMap<>();
        private final List<Field> mutable;
        private @Nullable Constructor<?> constructor;
        private List<Field> parameters = List.of();

        Layout(Class<?> type) {
            ReflectionUtils.doWithFields(type, all::add, field -> !Modifier.isStatic(field.getModifiers()));
            all.stream().filter(Field::trySetAccessible).forEach(field -> byName.putIfAbsent(field.getName(), field));
            mutable = fields(field -> !isFinal(field));
            // A dollar sign may be that of a proxy.
            if (!type.getName().matches("(org\\.springframework|feign)\\.[^$]*")) {
                return;
            }
            for (Constructor<?> candidate : type.getDeclaredConstructors()) {
                List<Field> taken = Stream.of(candidate.getParameterTypes())
                        .map(parameter -> fields(field -> isFinal(field) && field.getType() == parameter))
                        .filter(matches -> matches.size() == 1)
                        .map(matches -> matches.get(0))
                        .distinct()
                        .toList();
                if (taken.size() == candidate.getParameterCount()
                        && taken.containsAll(fields(field -> isFinal(field) && field.getDeclaringClass() == type))
                        && candidate.trySetAccessible()) {
                    constructor = candidate;
                    parameters = taken;
                }
            }
        }

        List<Field> fields(Predicate<Field> wanted) {
            return all.stream().filter(wanted).toList();
        }
    }
}
