import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/** One attempt's waiting tasks of one shape, and the rows that the ResourceManager has yet to hear. */
final class Ask {
  private final int id;
  private final JsonNode shape;
  private final Map<Job.Group, Integer> waiting = new LinkedHashMap<>();
  private final Set<String> changed = new LinkedHashSet<>();

  static String keyOf(JsonNode spec) {
    return Node.sizeOf(spec) + " " + spec.path("priority").asInt() + spec.path("require");
  }

  Ask(int id, JsonNode shape) {
    this.id = id;
    this.shape = shape;
  }

  void add(Job.Group group, int count) {
    waiting.merge(group, count, Integer::sum);
    changed.addAll(group.places);
    // The ResourceManager lowers the total itself for each grant.
    if (count > 0 || wanted(ResourceRequest.ANY) == 0) changed.add(ResourceRequest.ANY);
  }

  /** The group that names the host, else one that names the rack, else the first; null if none waits. */
  Job.Group take(String host, String rack) {
    for (String place : List.of(host, rack, ResourceRequest.ANY)) {
      for (var entry : waiting.entrySet()) {
        if (entry.getValue() == 0 || !names(entry.getKey(), place)) continue;
        add(entry.getKey(), -1);
        return entry.getKey();
      }
    }
    return null;
  }

  void flush(List<ResourceRequest> rows) {
    for (String place : changed) {
      boolean relax = !shape.has("require");
      for (JsonNode allowed : shape.path("require")) relax |= allowed.asText().equals(place);
      var priority = Priority.newInstance(shape.path("priority").asInt());
      var row = ResourceRequest.newInstance(priority, place, Node.sizeOf(shape), wanted(place), relax);
      Release.markWithAsk(row, id);
      rows.add(row);
    }
    changed.clear();
  }

  private int wanted(String place) {
    return waiting.entrySet().stream().filter(e -> names(e.getKey(), place)).mapToInt(Map.Entry::getValue).sum();
  }

  private static boolean names(Job.Group group, String place) {
    return place.equals(ResourceRequest.ANY) || group.places.contains(place);
  }
}
