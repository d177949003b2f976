import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;

/** The calls that differ from one Hadoop release to another, for 3.4. */
final class Release {
  static final String VERSION = "3.4.1";

  static void markWithAsk(ResourceRequest row, int id) {
    row.setAllocationRequestId(id);
  }

  static int askOf(Container container) {
    return (int) container.getAllocationRequestId();
  }

  static RMAppAttemptEvent launched(ApplicationAttemptId attempt) {
    return new RMAppAttemptEvent(attempt, RMAppAttemptEventType.LAUNCHED, System.currentTimeMillis());
  }

  static void addStatus(RegisterNodeManagerRequest request, NodeStatus status) {
    request.setNodeStatus(status);
  }

  static void addUtilization(NodeStatus status) {
    status.setNodeUtilization(ResourceUtilization.newInstance(0, 0, 0));
    status.setContainersUtilization(ResourceUtilization.newInstance(0, 0, 0));
  }

  /** Empty if no preemption monitor runs. */
  static Optional<Long> untilMonitorPhaseMs(ResourceScheduler scheduler, double phase) throws Exception {
    var monitor = ((AbstractYarnScheduler<?, ?>) scheduler).getSchedulingMonitorManager().getAvailableSchedulingMonitor();
    if (monitor == null) return Optional.empty();
    long nextRoundMs = ((Delayed) FieldUtils.readField(monitor, "handler", true)).getDelay(TimeUnit.MILLISECONDS);
    return Optional.of(nextRoundMs + Math.round(phase * monitor.getSchedulingEditPolicy().getMonitoringInterval()));
  }

  static void label(RMContext context, NodeId node, String label) throws IOException {
    context.getNodeLabelManager().addToCluserNodeLabels(List.of(NodeLabel.newInstance(label)));
    context.getNodeLabelManager().addLabelsToNode(Map.of(node, Set.of(label)));
  }
}
