import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.util.Records;

/** One app of the plan. Its finished tasks stay finished from one attempt to the next. */
final class Job {
  /** Identical tasks. */
  static final class Group {
    final JsonNode spec;
    /** The hosts that it names, and their racks. */
    final Set<String> places = new LinkedHashSet<>();
    int unfinished;

    Group(Driver driver, JsonNode spec) {
      this.spec = spec;
      unfinished = spec.get("count").asInt();
      for (JsonNode named : spec.path(spec.has("require") ? "require" : "prefer")) {
        String place = named.asText();
        places.add(place);
        if (driver.nodes.containsKey(place)) places.add(driver.nodes.get(place).rack);
      }
    }
  }

  final String name;
  final long atMs;
  final List<Group> groups = new ArrayList<>();
  Long startedMs;
  private final Driver driver;
  private final JsonNode spec;
  private ApplicationId id;
  private Long endedMs;

  Job(Driver driver, JsonNode spec) {
    this.driver = driver;
    this.spec = spec;
    name = spec.get("name").asText();
    atMs = spec.get("atMs").asLong();
    for (JsonNode group : spec.get("tasks")) groups.add(new Group(driver, group));
  }

  void submit() throws Exception {
    var service = driver.rm.getClientRMService();
    id = service.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    driver.submitted.put(id, this);
    var context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(id);
    context.setApplicationName(name);
    context.setQueue(spec.get("queue").asText());
    context.setPriority(Priority.newInstance(spec.path("priority").asInt()));
    if (spec.has("label")) context.setNodeLabelExpression(spec.get("label").asText());
    context.setResource(Node.sizeOf(spec.get("am")));
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    PrivilegedExceptionAction<?> call = () -> service.submitApplication(SubmitApplicationRequest.newInstance(context));
    UserGroupInformation.createRemoteUser(spec.get("user").asText()).doAs(call);
  }

  boolean isDue(Group group) {
    if (driver.nowMs() < atMs + group.spec.path("atMs").asLong()) return false;
    JsonNode after = group.spec.get("after");
    return after == null
        || groups.stream().noneMatch(other -> other.unfinished > 0 && after.equals(other.spec.get("name")));
  }

  void end() {
    endedMs = driver.nowMs();
    driver.jobEnded();
  }

  void report(ObjectNode into) {
    // The ResourceManager remembers only its last 1,000 finished apps.
    var app = id == null ? null : driver.rm.getRMContext().getRMApps().get(id);
    var metrics = app == null ? null : app.getRMAppMetrics();
    int preempted =
        metrics == null ? 0 : metrics.getNumAMContainersPreempted() + metrics.getNumNonAMContainersPreempted();
    into.put("submittedMs", atMs).put("startedMs", startedMs).put("endedMs", endedMs).put("preempted", preempted);
  }
}
