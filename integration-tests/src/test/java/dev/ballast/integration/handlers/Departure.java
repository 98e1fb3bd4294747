package dev.ballast.integration.handlers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/** The ways in which a client leaves. It writes its own frames, so that it is certain what the server is sent. */
enum Departure {
    HTTP2_CANCEL,
    HTTP2_CLOSE,
    HTTP1_CLOSE;

    private static final int HEADERS = 1;
    private static final int RST_STREAM = 3;
    private static final int SETTINGS = 4;
    private static final int PING = 6;
    private static final int END_STREAM_AND_HEADERS = 5;
    private static final byte[] CANCEL = {0, 0, 0, 8};

    /** Sends a keyed POST, and leaves once the handler is at work. Close the socket when the test is over. */
    Socket postAndLeave(int port, String path, Job job) throws IOException {
        Socket socket = new Socket("127.0.0.1", port);
        socket.setSoLinger(true, 0);
        socket.setSoTimeout(30_000);
        String target = Client.target(path, job);
        if (this == HTTP1_CLOSE) {
            write(socket, "POST " + target + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n");
            write(socket, "Idempotency-Key: " + job.id + "\r\n\r\n");
        } else {
            write(socket, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
            frame(socket, SETTINGS, 0, 0, new byte[0]);
            frame(socket, HEADERS, END_STREAM_AND_HEADERS, 1, headers(target, job.id));
        }
        Job.await(job.atWork);
        if (this == HTTP2_CANCEL) {
            // Gives the dispatch a moment to return.
            awaitAnswerToPing(socket);
            frame(socket, RST_STREAM, 0, 1, CANCEL);
            awaitAnswerToPing(socket);
        } else {
            socket.close();
        }
        return socket;
    }

    /** Frames are read in order, so the server has then seen all the earlier ones. */
    private static void awaitAnswerToPing(Socket socket) throws IOException {
        frame(socket, PING, 0, 0, new byte[8]);
        DataInputStream in = new DataInputStream(socket.getInputStream());
        boolean answered = false;
        while (!answered) {
            int lengthAndType = in.readInt();
            int flags = in.readByte();
            in.skipNBytes(Integer.BYTES + (lengthAndType >>> 8));
            answered = (lengthAndType & 0xff) == PING && flags == 1;
        }
    }

    /** The numbers are places in HPACK's static table. */
    private static byte[] headers(String target, String key) {
        ByteArrayOutputStream block = new ByteArrayOutputStream();
        header(block, 2, "POST");
        header(block, 6, "http");
        header(block, 1, "localhost");
        header(block, 4, target);
        header(block, 0, "idempotency-key", key);
        return block.toByteArray();
    }

    private static void header(ByteArrayOutputStream block, int nameIndex, String... literals) {
        block.write(nameIndex);
        for (String literal : literals) {
            block.write(literal.length());
            block.writeBytes(literal.getBytes(US_ASCII));
        }
    }

    private static void frame(Socket socket, int type, int flags, int stream, byte[] payload) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(9 + payload.length)
                .putInt(payload.length << 8 | type)
                .put((byte) flags)
                .putInt(stream)
                .put(payload);
        socket.getOutputStream().write(frame.array());
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
    }
}
