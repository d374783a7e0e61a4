import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/**
 * Real Guava, as the oracle of guava.rs. It takes a folder, and follows the lines of "jobs" there:
 *
 * <pre>
 * create KEYS RATE OUT                  an empty filter, or an empty file if Guava refuses
 * put FUNNEL FILTER KEYS OUT ANSWERS    adds the keys, and writes the filter and what put returned
 * ask FUNNEL FILTER KEYS ANSWERS        writes what mightContain returned
 * union FILTER FILTER OUT
 * </pre>
 *
 * Keys stand one to a line, bytes in hexadecimal. Answers are a byte each.
 */
public final class Oracle {
    private static Path folder;

    public static void main(String[] arguments) throws IOException {
        folder = Path.of(arguments[0]);
        for (String line : lines("jobs")) {
            String[] job = line.split(" ");
            switch (job[0]) {
                case "create" -> create(Long.parseLong(job[1]), Double.parseDouble(job[2]), job[3]);
                case "union" -> {
                    BloomFilter<Long> filter = read(job[1], Funnels.longFunnel());
                    filter.putAll(read(job[2], Funnels.longFunnel()));
                    write(filter, job[3]);
                }
                default -> withKeys(job);
            }
        }
    }

    private static void create(long keys, double rate, String name) throws IOException {
        try {
            write(BloomFilter.create(Funnels.longFunnel(), keys, rate), name);
        } catch (IllegalArgumentException refused) {
            Files.write(folder.resolve(name), new byte[0]);
        }
    }

    private static void withKeys(String[] job) throws IOException {
        switch (job[1]) {
            case "integer" -> run(job, Funnels.integerFunnel(), Integer::valueOf);
            case "long" -> run(job, Funnels.longFunnel(), Long::valueOf);
            case "string" -> run(job, Funnels.stringFunnel(StandardCharsets.UTF_8), key -> key);
            case "bytes" -> run(job, Funnels.byteArrayFunnel(), HexFormat.of()::parseHex);
            default -> throw new IllegalArgumentException(job[1]);
        }
    }

    private static <T> void run(String[] job, Funnel<T> funnel, Function<String, T> parse)
            throws IOException {
        boolean put = job[0].equals("put");
        BloomFilter<T> filter = read(job[2], funnel);
        ByteArrayOutputStream answers = new ByteArrayOutputStream();
        for (String line : lines(job[3])) {
            T key = parse.apply(line);
            answers.write((put ? filter.put(key) : filter.mightContain(key)) ? 1 : 0);
        }
        if (put) {
            write(filter, job[4]);
        }
        Files.write(folder.resolve(job[job.length - 1]), answers.toByteArray());
    }

    private static List<String> lines(String name) throws IOException {
        return Files.readAllLines(folder.resolve(name), StandardCharsets.UTF_8);
    }

    private static <T> BloomFilter<T> read(String name, Funnel<T> funnel) throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve(name));
        return BloomFilter.readFrom(new ByteArrayInputStream(bytes), funnel);
    }

    private static void write(BloomFilter<?> filter, String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        filter.writeTo(bytes);
        Files.write(folder.resolve(name), bytes.toByteArray());
    }
}
