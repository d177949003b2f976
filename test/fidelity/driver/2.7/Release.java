import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;

/** The calls that differ from one Hadoop release to another, for 2.7. */
final class Release {
  static final String VERSION = "2.7.7";
  private static final int MOST_ASKS = 100;

  /** Asks have no ids yet, and one priority holds one size, so the id goes into the priority. */
  static void markWithAsk(ResourceRequest row, int id) {
    row.setPriority(Priority.newInstance((row.getPriority().getPriority() + 1) * MOST_ASKS + id));
  }

  static int askOf(Container container) {
    return container.getPriority().getPriority() % MOST_ASKS;
  }

  static RMAppAttemptEvent launched(ApplicationAttemptId attempt) {
    return new RMAppAttemptEvent(attempt, RMAppAttemptEventType.LAUNCHED);
  }

  /** Nodes report neither of these yet. */
  static void addStatus(RegisterNodeManagerRequest request, NodeStatus status) {}

  static void addUtilization(NodeStatus status) {}

  /** Its monitor sleeps between rounds, and so keeps no phase. */
  static Optional<Long> untilMonitorPhaseMs(ResourceScheduler scheduler, double phase) {
    return Optional.empty();
  }

  static void label(RMContext context, NodeId node, String label) {
    throw new UnsupportedOperationException("The driver sets labels only on Hadoop 3.4.");
  }
}
