package dev.ballast.resilience.internal.memory;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.RandomAccess;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One visit to all that an object refers to, which gives its {@link Footprint}. It keeps a queue, so cycles and long
 * chains do no harm. The content comes first. What is {@linkplain ClassLayout#incidental incidental} follows, and only
 * adds bytes.
 */
final class ObjectWalk {

    private static final int ARRAY_HEADER = 16;
    private static final int STRING_HEADER = 40;
    private static final int BOX = 24;
    private static final int LIST_SLOT = 6;
    private static final int NODE = 48;

    /** Of about a hundred frames. */
    private static final int STACK_TRACE = 2500;

    /** Of a longer text or array, the fingerprint of a value takes about this many elements. */
    private static final int SAMPLES = 256;

    private final long limit;
    private final boolean exact;
    private final IdentityHashMap<Object, Integer> seen = new IdentityHashMap<>(4);
    private final Queue<Object> waiting = new ArrayDeque<>(4);
    private final Queue<Object> incidental = new ArrayDeque<>(0);
    private boolean inContent = true;
    private long bytes;
    private long fingerprint;
    private @Nullable Class<?> ofOneRequest;
    private @Nullable Class<?> ofUnknownSize;

    ObjectWalk(long limit, boolean exact) {
        this.limit = limit;
        this.exact = exact;
    }

    Footprint from(@Nullable Object root) {
        meet(root);
        visitWaiting();
        inContent = false;
        while (!incidental.isEmpty()) {
            meet(incidental.remove());
        }
        visitWaiting();
        return new Footprint(bytes, fingerprint, ofOneRequest, ofUnknownSize);
    }

    private void visitWaiting() {
        while (!waiting.isEmpty() && bytes <= limit) {
            Object next = waiting.remove();
            try {
                visit(next);
            } catch (ReflectiveOperationException | RuntimeException unreadable) {
                // Another thread is changing it, or it is a view of a collection that can no longer be loaded.
                ofUnknownSize = next.getClass();
            }
        }
    }

    /** Counts what is small and refers to nothing at once, and queues the rest unless it has been met before. */
    private void meet(@Nullable Object object) {
        if (object == null) {
            mix(0);
        } else if (object instanceof String text && text.length() <= SAMPLES) {
            text(text);
        } else if (object instanceof Long || object instanceof Integer) {
            bytes += BOX;
            mix(((Number) object).longValue());
        } else if (object instanceof Enum<?> constant) {
            mix(constant.ordinal() + 1L);
        } else {
            meet(object, ClassLayout.of(object.getClass()));
        }
    }

    private void meet(Object object, ClassLayout layout) {
        if (layout.scalar) {
            bytes += layout.bytes() + hiddenBytes(object);
            mix(object.hashCode());
            return;
        }
        Integer earlier = seen.putIfAbsent(object, seen.size());
        mix(earlier == null ? -1 : earlier);
        if (earlier == null) {
            waiting.add(object);
        }
    }

    private void visit(Object object) throws ReflectiveOperationException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            array(object);
            return;
        }
        ClassLayout layout = ClassLayout.of(type);
        bytes += layout.bytes();
        mix(layout.nameHash);
        if (layout.ofOneRequest && inContent) {
            ofOneRequest = type;
        }
        if (layout.ofOneRequest || layout.infrastructure) {
            return;
        }
        if (layout.sizeUnknown() && inContent) {
            ofUnknownSize = type;
        }
        fields(object, layout);
        if (layout.iterated) {
            elements(object);
        } else if (object instanceof Throwable failure) {
            throwable(failure, layout);
        } else if (layout.ofJdk) {
            closed(object, layout.body());
        } else if (object instanceof Proxy) {
            meetLater(Proxy.getInvocationHandler(object));
        }
    }

    private void fields(Object object, ClassLayout layout) throws IllegalAccessException {
        for (Field field : layout.content) {
            Class<?> type = field.getType();
            if (!type.isPrimitive()) {
                meet(field.get(object));
            } else if (type == boolean.class) {
                mix(field.getBoolean(object) ? 1 : 0);
            } else if (type == double.class || type == float.class) {
                mix(Double.doubleToLongBits(field.getDouble(object)));
            } else {
                mix(field.getLong(object));
            }
        }
        for (Field field : layout.incidental) {
            meetLater(field.get(object));
        }
    }

    private void meetLater(@Nullable Object object) {
        if (!inContent) {
            meet(object);
        } else if (object != null) {
            incidental.add(object);
        }
    }

    private void elements(Object container) {
        if (container instanceof Map<?, ?> map) {
            if (hasRoomFor(map.size(), NODE)) {
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    meet(entry.getKey());
                    meet(entry.getValue());
                }
            }
        } else if (container instanceof Collection<?> collection
                && hasRoomFor(collection.size(), collection instanceof RandomAccess ? LIST_SLOT : NODE)) {
            for (Object element : collection) {
                meet(element);
            }
        }
    }

    private void array(Object array) {
        bytes += ARRAY_HEADER;
        int length = Array.getLength(array);
        if (!hasRoomFor(length, widthOf(array.getClass().getComponentType()))) {
            return;
        }
        if (array instanceof Object[] references) {
            for (Object element : references) {
                meet(element);
            }
            return;
        }
        int step = exact ? 1 : 1 + length / SAMPLES;
        for (long i = 0; i < length; i += step) {
            mix(
                    array instanceof byte[] octets
                            ? octets[(int) i]
                            : Array.get(array, (int) i).hashCode());
        }
    }

    private boolean hasRoomFor(int count, int width) {
        mix(count);
        bytes += (long) count * width;
        return bytes <= limit;
    }

    private static int widthOf(Class<?> type) {
        if (type == byte.class || type == boolean.class) {
            return 1;
        }
        if (type == char.class || type == short.class) {
            return 2;
        }
        return type == long.class || type == double.class ? 8 : 4;
    }

    /** An object of the JDK's, seen through its methods. */
    private void closed(Object object, @Nullable Method body) throws ReflectiveOperationException {
        if (object instanceof StringBuilder builder) {
            text(builder.toString());
            bytes += 2L * (builder.capacity() - builder.length());
        } else if (object instanceof StringBuffer buffer) {
            text(buffer.toString());
            bytes += 2L * (buffer.capacity() - buffer.length());
        } else if (object instanceof Buffer buffer) {
            buffer(buffer);
        } else if (object instanceof CharSequence || object instanceof URI) {
            text(object.toString());
        } else if (object instanceof Optional<?> optional) {
            meet(optional.orElse(null));
        } else if (object instanceof AtomicReference<?> reference) {
            meetLater(reference.get());
        } else if (object instanceof Map.Entry<?, ?> entry) {
            meet(entry.getKey());
            meet(entry.getValue());
        } else if (object instanceof CompletableFuture<?> future) {
            meetLater(future.isCompletedExceptionally() ? null : future.getNow(null));
        } else if (body != null) {
            meet(body.invoke(object));
        } else {
            bytes += hiddenBytes(object);
        }
    }

    /** A slice keeps its whole array alive, and one that is read-only or direct does not show it. */
    private void buffer(Buffer buffer) {
        if (buffer instanceof CharSequence characters) {
            mix(characters.toString().hashCode());
        }
        if (buffer.hasArray()) {
            meetLater(buffer.array());
        } else {
            bytes += (long) buffer.capacity() * (buffer instanceof ByteBuffer ? 1 : Long.BYTES);
            ofUnknownSize = buffer.getClass();
        }
    }

    /** The message and the cause are in closed fields, and only the JDK's own getters may be asked for them. */
    private void throwable(Throwable failure, ClassLayout layout) {
        bytes += STACK_TRACE;
        if (layout.ofJdk) {
            meetLater(failure.getMessage());
            meetLater(failure.getCause());
            meetLater(failure.getSuppressed());
        } else {
            ofUnknownSize = failure.getClass();
        }
    }

    private static long hiddenBytes(Object object) {
        if (object instanceof BigDecimal decimal) {
            return decimal.precision() / 2;
        }
        if (object instanceof BigInteger integer) {
            return integer.bitLength() / Byte.SIZE;
        }
        return object instanceof BitSet bits ? bits.size() / Byte.SIZE : 0;
    }

    /** Counts two bytes for a character. The JVM may need only one, but does not tell. */
    static long bytesOf(String text) {
        return STRING_HEADER + 2L * text.length();
    }

    private void text(String text) {
        bytes += bytesOf(text);
        mix(text.length());
        int step = exact ? 1 : 1 + text.length() / SAMPLES;
        if (!exact && step == 1) {
            mix(text.hashCode());
            return;
        }
        for (long i = 0; i < text.length(); i += step) {
            mix(text.charAt((int) i));
        }
    }

    private void mix(long part) {
        if (inContent) {
            fingerprint = Long.rotateLeft((fingerprint + part + 1) * 0x9E3779B97F4A7C15L, 29);
        }
    }
}
