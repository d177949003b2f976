import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;

/** One attempt's ApplicationMaster. It ignores warnings, and runs a killed task again from its start. */
final class Master {
  private final Driver driver;
  private final Job job;
  private final Container own;
  private final UserGroupInformation identity;
  private final ApplicationMasterProtocol rm;
  private final List<Job.Group> unopened;
  private final List<Ask> asks = new ArrayList<>();
  private final Map<String, Ask> asksByShape = new HashMap<>();
  private final Map<ContainerId, Job.Group> running = new HashMap<>();
  private List<ContainerId> surplus = new ArrayList<>();
  private int responseId;
  private boolean done;

  Master(Driver driver, Job job, RMAppAttempt attempt) throws Exception {
    this.driver = driver;
    this.job = job;
    own = attempt.getMasterContainer();
    rm = driver.rm.getApplicationMasterService();
    unopened = new ArrayList<>(job.groups);
    var context = driver.rm.getRMContext();
    var token = context.getAMRMTokenSecretManager().createAndGetAMRMToken(attempt.getAppAttemptId());
    ((RMAppAttemptImpl) attempt).setAMRMToken(token);
    identity = UserGroupInformation.createRemoteUser(attempt.getAppAttemptId().toString());
    identity.addTokenIdentifier(token.decodeIdentifier());
    nodeOf(own).start(own.getId());
    context.getDispatcher().getEventHandler().handle(Release.launched(attempt.getAppAttemptId()));
    call(() -> rm.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", -1, "")));
    if (job.startedMs == null) job.startedMs = driver.nowMs();
    allocate();
    driver.beat(this::allocate, () -> !done && nodeOf(own).runs(own.getId()));
  }

  private void allocate() throws Exception {
    List<Job.Group> due = unopened.stream().filter(job::isDue).toList();
    unopened.removeAll(due);
    for (Job.Group group : due) askFor(group).add(group, group.unfinished);
    List<ResourceRequest> rows = new ArrayList<>();
    for (Ask ask : asks) ask.flush(rows);
    var request = AllocateRequest.newInstance(responseId, 0, rows, surplus, null);
    surplus = new ArrayList<>();
    var reply = call(() -> rm.allocate(request));
    if (reply == null) return;
    responseId = reply.getResponseId();
    reply.getCompletedContainersStatuses().forEach(this::completed);
    reply.getAllocatedContainers().forEach(this::granted);
    done = !job.groups.isEmpty() && job.groups.stream().allMatch(group -> group.unfinished == 0);
    if (done) unregister();
  }

  private void completed(ContainerStatus status) {
    Job.Group group = running.remove(status.getContainerId());
    if (group == null) return;
    if (status.getExitStatus() == 0) group.unfinished--;
    else askFor(group).add(group, 1);
  }

  private void granted(Container container) {
    Node node = nodeOf(container);
    Job.Group group = asks.get(Release.askOf(container)).take(container.getNodeId().getHost(), node.rack);
    if (group == null) {
      surplus.add(container.getId());
      return;
    }
    running.put(container.getId(), group);
    node.start(container.getId());
    var durationMs = group.spec.get("durationMs");
    if (!durationMs.isNull()) driver.after(durationMs.asLong(), () -> node.exit(container.getId(), 0));
  }

  private void unregister() throws Exception {
    var request = FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.SUCCEEDED, "", "");
    var reply = call(() -> rm.finishApplicationMaster(request));
    if (reply == null) return;
    if (!reply.getIsUnregistered()) {
      driver.after(100, this::unregister);
      return;
    }
    nodeOf(own).exit(own.getId(), 0);
    job.end();
  }

  private Ask askFor(Job.Group group) {
    return asksByShape.computeIfAbsent(
        Ask.keyOf(group.spec),
        key -> {
          asks.add(new Ask(asks.size(), group.spec));
          return asks.get(asks.size() - 1);
        });
  }

  private Node nodeOf(Container container) {
    return driver.nodes.get(container.getNodeId().getHost());
  }

  /** Null if the ResourceManager has ended this attempt. */
  private <Reply> Reply call(PrivilegedExceptionAction<Reply> request) throws Exception {
    try {
      return identity.doAs(request);
    } catch (UndeclaredThrowableException error) {
      if (!(error.getCause() instanceof ApplicationAttemptNotFoundException)) throw error;
      done = true;
      return null;
    }
  }
}
